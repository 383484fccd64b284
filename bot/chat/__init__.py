"""All that the bot shows in Discord, and the sending of it. Nothing here changes a fight except through the service.

A step is one stored change to a fight. The board is the one message in a fight's channel that shows where it stands.
A panel is a private message whose buttons and menus replace it when they are tapped.

Replying to a member:

- `context` has `CommandContext`, through which a cog answers a command or a tap. Start reading here.
- `responder` keeps Discord's rules for answering one interaction, and `discord_clock` tells it how old that is.
- `step_reply` answers a step: its narration, and then the member's next panel beneath the board.
- `private_replies` keeps a member to one panel and one note, and `open_panels` remembers which those are.

Keeping a fight's channel up to date, after the reply:

- `publisher` decides when each fight is published, and what to do if that fails. Start reading here.
- `backlog` is its queue of fights.
- `publish_pass` posts one fight's missing steps, its board and its reminder.
- `channels` paces those requests.

Building messages, none of which sends anything:

- `post` has `Post`, a message that is ready to send, and fits text into Discord's limits.
- `board`, `narration` (events), `cards` (sheets and switches), `forecast`, `manual` (`/rules`) and `panels` each build
  one kind of message.
- `map` and `chart` draw pictures, with the typefaces in `fonts`.
- `controls` builds buttons, menus and forms. `component_ids` and `menu_values` say what a tap on one means.
- `display_names` puts names in place of the mentions in a post's embeds, just before it is sent.
- `markup` writes and escapes Markdown, and `style` has the colours.

`errors` sorts Discord's errors by what to do about them, and `bot_permissions` checks what the bot may do in a channel.
"""
