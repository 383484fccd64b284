"""A forecast in words."""

from bot.chat import style
from bot.chat.markup import escape
from bot.chat.post import Post, note
from bot.rules.forecast import MAX_ROUNDS, Tally
from bot.rules.prompt import percent
from bot.rules.text import join_words, pluralize
from bot.service.forecasts import FIGHTS
from bot.service.steps import Encounter


def forecast_post(encounter: Encounter, tally: Tally, *, done: bool) -> Post:
    if not done:
        filled = 10 * tally.fights // FIGHTS
        return note(f"{'▰' * filled}{'▱' * (10 - filled)} {tally.fights} of {FIGHTS} fights played…", "Forecast")
    unit, (low, high), share = encounter.system.round_name, tally.interval(), tally.wins / tally.fights
    margin, usual = max(share - low, high - share), pluralize(tally.length(0.5), unit)
    lines = [
        f"The Party wins **{share:.0%}** of the time, ±{margin:.0%} (95% range: {low:.0%} to {high:.0%}).",
        f"It lasts about **{usual}**; four fights in five take {tally.length(0.1)} to {tally.length(0.9)}.",
    ]
    if tally.undecided:
        lines.append(f"{percent(tally.undecided / tally.fights)} were undecided after {MAX_ROUNDS} {unit}s.")
    for side, name in (("party", "the Party"), ("foe", "the Foes")):
        fighters = [f.name for f in encounter.fight.fighters.values() if f.side == side and tally.falls[f.name]]
        fighters.sort(key=lambda fighter: -tally.falls[fighter])
        falls = [f"{escape(fighter)} {percent(tally.falls[fighter] / tally.fights)}" for fighter in fighters]
        lines.append(f"Likely to fall among {name}: {join_words(falls) or 'nobody'}.")
    lines.append(f"*From {tally.fights} fights, with the hidden revealed and everyone on a simple tactic.*")
    return note("\n".join(lines), "Forecast", style.RESULTS)
