"""The events of a party's life, in words."""

from bot.rules.party import events
from bot.rules.richtext import Mention, Prose, Text, bold, join_list, small
from bot.rules.wording import Deeds, Messages, fill


def _enrolled(event: events.Enrolled) -> Text:
    if event.user is None:
        return fill("{who} joins {party:bold} as a companion.", event)
    return [fill("{who} joins {party:bold}, played by ", event), Mention(event.user), "."]


def _parted(event: events.Parted) -> Text:
    if event.by_dn:
        return fill("The DN removes {name:bold} from {party:bold}.", event)
    return fill("👋 {name:bold} leaves {party:bold}.", event)


def _seated(event: events.Seated) -> Text:
    verb = "is" if len(event.names) == 1 else "are"
    return [join_list(map(bold, event.names)), f" {verb} here."]


def _regrouped(event: events.Regrouped) -> Text:
    headline = fill("🏕️ The story of {name:bold} goes on.", event)
    if not event.guests:
        return headline
    return [headline, "\n", small([join_list(event.guests), Prose(" can stay, with /party join.")])]


def _guest_arrived(event: events.GuestArrived) -> Text:
    return small([event.who, " is a guest. To stay with ", event.party, Prose(", use /party join after this fight.")])


def _rested(event: events.Rested) -> Text:
    sleepers: Text = "The party" if event.is_everyone else join_list(map(bold, event.names))
    kit = "" if event.restocked else " Kit that was used up stays so."
    return ["🛏️ ", sleepers, " rests, and is whole again.\n", small([fill("Called by {user}.", event), kit])]


def _disbanded(event: events.Disbanded) -> Text:
    stash = ", and the stash is gone" if event.had_stash else ""
    advice = Prose(f"Each character keeps what it carries{stash}. The DN can take this back with /undo.")
    return [fill("🏁 {user} disbands {name:bold}.\n", event), small(advice)]


MESSAGES: Messages = {
    events.Founded: "🏕️ {name:bold} is a new party by the {title} rules. Its DN is {user}.",
    events.Enrolled: _enrolled,
    events.Parted: _parted,
    events.Seated: _seated,
    events.Regrouped: _regrouped,
    events.GuestArrived: _guest_arrived,
    events.WentAwayBetweenFights: "{user} is away. The party's fights will not wait for them.",
    events.Rested: _rested,
    events.SheetEdited: "📝 {user} changes the sheet of {who}: {changes}.",
    events.Named: "📝 {old:bold} is now called {who}.",
    events.Disbanded: _disbanded,
}
DEEDS: Deeds = {}
