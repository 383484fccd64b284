"""Puts a forecast into words. A forecast plays the rest of a fight many times, with every fighter automatic."""

from bot.chat import style
from bot.chat.markup import escape
from bot.chat.post import Post, embed_post
from bot.rules.forecast import MAX_ROUNDS, Tally
from bot.rules.prompt import percent
from bot.rules.text import join_words, pluralize
from bot.service.forecasts import FIGHTS
from bot.service.steps import Encounter

_PROGRESS_BAR_CELLS = 10


def forecast_post(encounter: Encounter, tally: Tally, *, done: bool) -> Post:
    """Return a forecast's results if it is `done`, and otherwise a progress bar. The results name hidden fighters."""
    if not done:
        return _progress_post(tally)
    round_name = encounter.system.round_name
    win_share = tally.wins / tally.fights
    low, high = tally.interval()
    margin = max(win_share - low, high - win_share)
    median_length = pluralize(tally.length(0.5), round_name)
    lines = [
        f"The Party wins **{win_share:.0%}** of the time, ±{margin:.0%} (95% range: {low:.0%} to {high:.0%}).",
        f"It lasts about **{median_length}**; four fights in five take {tally.length(0.1)} to {tally.length(0.9)}.",
    ]
    if tally.undecided:
        lines.append(f"{percent(tally.undecided / tally.fights)} were undecided after {MAX_ROUNDS} {round_name}s.")
    lines += [
        f"Likely to fall among the Party: {_describe_falls(encounter, tally, 'party')}.",
        f"Likely to fall among the Foes: {_describe_falls(encounter, tally, 'foe')}.",
        f"*From {tally.fights} fights, with the hidden revealed and everyone on a simple tactic.*",
    ]
    return embed_post("\n".join(lines), "Forecast", style.RESULTS)


def _progress_post(tally: Tally) -> Post:
    filled_cells = _PROGRESS_BAR_CELLS * tally.fights // FIGHTS
    bar = ("▰" * filled_cells).ljust(_PROGRESS_BAR_CELLS, "▱")
    return embed_post(f"{bar} {tally.fights} of {FIGHTS} fights played…", "Forecast")


def _describe_falls(encounter: Encounter, tally: Tally, side: str) -> str:
    """List a side's fighters who ever fell, each with how often, starting with the likeliest."""
    fighters = encounter.fight.fighters.values()
    names = [fighter.name for fighter in fighters if fighter.side == side and tally.falls[fighter.name]]
    names.sort(key=lambda name: tally.falls[name], reverse=True)
    return join_words([f"{escape(name)} {percent(tally.falls[name] / tally.fights)}" for name in names]) or "nobody"
