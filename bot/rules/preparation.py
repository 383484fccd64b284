"""A fight that its DN is preparing in private, which members know as a draft. It can be set up, but never played.

In the rest of the rules a "draft" is the working copy of a state, so here such a fight is "in preparation".
"""

from dataclasses import dataclass, field, replace

from bot.rules import commands, names
from bot.rules.api import AnyFight, AnySystem
from bot.rules.context import AnyContext
from bot.rules.preparation_events import Described
from bot.rules.refusal import Refusal
from bot.rules.scenario import MAX_TITLE
from bot.rules.state import MAX_ABOUT, Preparation, clone
from bot.rules.switches import Options
from bot.rules.text import clean_line, fold_name, plain_punctuation


@dataclass(frozen=True, kw_only=True)
class Describe(commands.Override):
    """Give a fight that is in preparation its name and its description."""

    name: str
    about: str = field(default="", repr=False)


def parse_title(text: str) -> str:
    """Return the text tidied for use as a fight's name. Refuse it if it is blank or too long."""
    title = clean_line(plain_punctuation(text))
    if not fold_name(title):
        raise Refusal("A draft's name needs at least one letter, digit or symbol.")
    if len(title) > MAX_TITLE:
        raise Refusal(
            f"A draft's name has at most {MAX_TITLE} characters, and {names.quoted(title)} has {len(title)}. "
            "Shorten it."
        )
    return title


def describe(ctx: AnyContext, command: Describe) -> None:
    """Set the name and the description. Nothing is emitted if neither changes."""
    fight = ctx.fight
    if fight.preparation is None:
        raise Refusal("Only a draft can be renamed or described. Make one with /encounter prepare.")
    name = parse_title(command.name)
    about = clean_line(command.about)
    if len(about) > MAX_ABOUT:
        raise Refusal(f"A description has at most {MAX_ABOUT} characters, and this has {len(about)}. Shorten it.")
    if name != fight.name or about != fight.preparation.about:
        fight.name = name
        fight.preparation = replace(fight.preparation, about=about)
        ctx.emit(Described(name=name))


def require_setup_command(command: commands.Command) -> None:
    """Refuse a command that would play a fight that is in preparation, or give any member a part in it."""
    if not isinstance(command, commands.Override | commands.SetOptions) or isinstance(command, commands.Assign):
        raise Refusal("A draft is only set up, and is never played. To play it, tap Start here on its panel.")


def put_in_preparation(fight: AnyFight, preparation: Preparation) -> AnyFight:
    """Return a copy of a fight that has no party, to be prepared. Members, and their characters, are left out of it."""
    if fight.is_under_way:
        raise Refusal("That fight has begun, so it cannot become a draft. Resume it with /encounter start.")
    fight = fight.draft()
    fight.preparation = preparation
    fight.fighters = {
        name: fighter for name, fighter in fight.fighters.items() if not (fighter.owner or fighter.character)
    }
    for fighter in fight.fighters.values():
        if fighter.player:
            fighter.player = None
            fighter.plan = None
            fighter.away = False
    fight.departed = ()
    fight.join_requests = ()
    fight.kept_out = ()
    return fight


def follow_table(system: AnySystem, fight: AnyFight, under: Options, over: Options) -> AnyFight:
    """Return a fight that is in preparation with its own switches between two other layers, as a scenario's are.

    `under` holds the server's and the party's. The result is `fight` itself if no switch changes.
    """
    own_options = fight.preparation.options if fight.preparation else {}
    options = {**system.defaults, **under, **own_options, **over}
    if fight.dungeon:
        if over.get("map") is False:
            raise Refusal("Doors, rooms and traps need the map. To do without its picture, turn pictures off instead.")
        options["map"] = True
    if options == fight.options:
        return fight
    fight = fight.draft()
    fight.options = options
    for fighter in fight.fighters.values():
        system.sheets.refresh(fight, fighter)
    return fight


def ready_to_play(fight: AnyFight) -> AnyFight:
    """Return a new fight that is set up as one in preparation is, and shows no trace of how it came to be so."""
    fight = fight.draft()
    fight.preparation = None
    # Fights that share an origin are taken for copies of one another when one is resumed from its file.
    fight.origin = 0
    fight.deeds = ()
    fight.outcome = ()
    fight.outcome_is_old = False
    fight.traces = ()
    fight.explained = ()
    fight.sleepers = tuple(map(clone, fight.sleepers))
    for fighter in (*fight.fighters.values(), *fight.sleepers):
        fighter.taken = 0
    return fight
