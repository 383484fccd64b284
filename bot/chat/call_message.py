"""Shows a called check: the one public message that fills in as people roll, and the DN's private copy."""

from collections.abc import Sequence
from dataclasses import replace

from bot.chat import controls, style
from bot.chat.controls import button
from bot.chat.ids import calls as ids
from bot.chat.markup import escape, to_markdown
from bot.chat.post import Control, Post, embed_post
from bot.rules.calls import waiting
from bot.rules.calls.state import Answer, Call
from bot.rules.calls.wording import ROLLERS, describe_roll, describe_terms
from bot.rules.richtext import italic
from bot.service.steps import Encounter

_MARKS = {"waiting": "⏳", "passed": "✅", "failed": "❌", "unable": "🚫", "down": "💀"}
_WORDS = {"waiting": "has yet to roll", "unable": "is unable: not learned", "down": "is down"}


def call_post(encounter: Encounter, call: Call, due_at: float | None) -> Post:
    """Return a call's public message. At the chat pace it mentions, and would ping, the players whom it waits for."""
    fight = encounter.fight
    awaited = waiting.awaited(fight, call)
    awaited_names = {fighter.name for fighter in awaited}
    answers = [
        answer
        for answer in call.answers
        if not answer.is_unseen and (answer.status != "waiting" or answer.name in awaited_names)
    ]
    lines = _lines(call, answers, shows_results=not call.is_secret)
    if call.is_secret:
        lines.append("-# Only the DN sees the results.")
    if awaited and due_at:
        lines.append(f"-# ⌛ The deadline is <t:{int(due_at)}:R>.")
    post = embed_post("\n".join(lines), _title(call), style.ACTION, [_buttons(encounter, call, is_open=bool(awaited))])
    if fight.options["pace"] == "chat":
        players = [fighter.player for fighter in awaited if fighter.player and not fighter.away]
        post.pings = [player for player in dict.fromkeys(players) if player != fight.dn]
        post.content = " ".join(f"<@{player}>" for player in post.pings)
    return post


def plainer_post(post: Post) -> Post:
    """Return what stands in for a call's message if Discord refuses a name in it. It has the same buttons."""
    notice = embed_post("The DN calls for a check. Discord would not take its words, which /recap has.")
    return replace(post, embeds=notice.embeds)


def withdrawn_post() -> Post:
    """Return what the message of an undone call becomes."""
    return embed_post("-# The DN has taken this check back.")


def results_post(encounter: Encounter, call: Call) -> Post:
    """Return all of a call, with its secrets and the hidden. It is for the DN alone."""
    names = {fighter.name for fighter in waiting.yet_to_roll(encounter.fight, call)}
    answers = [answer for answer in call.answers if answer.status != "waiting" or answer.name in names]
    return embed_post("\n".join(_lines(call, answers, shows_results=True)), _title(call), style.RESULTS)


def _title(call: Call) -> str:
    return f"🎲 {'Secret check' if call.is_secret else 'Check'}: {escape(call.capability)}"


def _lines(call: Call, answers: Sequence[Answer], *, shows_results: bool) -> list[str]:
    """Return what the check is for, how hard it is, a line for each fighter, and the tally."""
    lines = [to_markdown(italic(call.reason))] if call.reason else []
    if shows_results and (terms := describe_terms(call.modifier, call.against)):
        lines.append(f"{terms.capitalize()}.")
    lines += [_answer_line(answer, shows_result=shows_results) for answer in answers]
    lines.append(_tally(answers, shows_results=shows_results))
    return lines


def _answer_line(answer: Answer, *, shows_result: bool) -> str:
    name = f"**{escape(answer.name)}**"
    if answer.is_unseen:
        name += " (hidden)"
    if not answer.has_rolled:
        return f"{_MARKS[answer.status]} {name} {_WORDS[answer.status]}"
    roller = f" ({ROLLERS[answer.roller]})" if answer.roller else ""
    if not shows_result:
        return f"🎲 {name} has rolled{roller}"
    return f"{_MARKS[answer.status]} {name} {answer.status}: {describe_roll(answer)}{roller}"


def _tally(answers: Sequence[Answer], *, shows_results: bool) -> str:
    statuses = [answer.status for answer in answers]
    rolled = sum(answer.has_rolled for answer in answers)
    parts = []
    if rolled:
        parts.append(f"{statuses.count('passed')} of {rolled} passed" if shows_results else f"{rolled} rolled")
    if "waiting" in statuses:
        parts.append(f"{statuses.count('waiting')} yet to roll")
    return f"**{' · '.join(parts) or 'Nobody rolled'}**"


def _buttons(encounter: Encounter, call: Call, *, is_open: bool) -> list[Control]:
    # With the call's own window in their ids, the buttons are the same at each showing, and so cost no edit.
    roll = replace(ids.RollCall.for_fight(encounter, call=call.key, for_everyone=False), window=call.window)
    buttons = []
    if is_open:
        buttons.append(button("Roll", roll, style=controls.PRIMARY))
        buttons.append(button("Roll for the rest", replace(roll, for_everyone=True)))
    if call.is_secret and not encounter.fight.ended:
        buttons.append(button("Results", ids.CallResults(roll.fight, call.window, call.key)))
    return buttons
