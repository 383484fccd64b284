"""Brawl: a whole rule system in one file, which shows all that a new one must provide.

The Party acts, and then the Foes. Each fighter may move up to 3 hexes, and then punch a neighbour, which ends its
turn. A punch lands if a d6 is no higher than the puncher's Skill, and takes 1 off the target's Grit.
"""

from collections.abc import Mapping
from dataclasses import dataclass

from bot.rules import data
from bot.rules.api import Chances, Choices, Movement, Offer, Sheets, Stage, System, Turns
from bot.rules.commands import Move, Strike, require_only
from bot.rules.common import effects, moving
from bot.rules.events import Event, Health
from bot.rules.models import Library, parse_model
from bot.rules.refusal import Refusal
from bot.rules.scene import Side
from bot.rules.sheet import Sheet
from bot.rules.state import SIDE_NAMES, Fight, Fighter
from bot.rules.wording import deed, fill, health_text

STEPS = 3


class BrawlSheet(Sheet):
    skill: int = 3
    grit: int = 2


@dataclass(kw_only=True)
class Brawler(Fighter):
    sheet: BrawlSheet
    moved: bool = False
    finished: bool = False


@dataclass(kw_only=True)
class BrawlFight(Fight[Brawler]):
    # These two are declared again so that they are loaded as Brawlers.
    fighters: Mapping[str, Brawler]
    departed: tuple[Brawler, ...] = ()
    sleepers: tuple[Brawler, ...] = ()
    side: Side = "party"


class Punched(Event):
    """A fighter threw a punch at `whom`."""

    tag = "brawl.punch"
    face: int
    landed: bool
    health: Health  # This type keeps a foe's numbers from the players.


def tell_punch(event):
    line = fill("👊 {who} rolls {face}, and {verb} {whom}.", event, verb="hits" if event.landed else "misses")
    return [line, health_text(event.whom, event.health)]


def require_turn(fight, fighter):
    if fighter.side != fight.side or fighter.finished:
        raise Refusal(f"It is not {fighter.name}'s turn. Wait for it.")


def punch(ctx, fighter, command):
    require_only(command, "target")
    require_turn(ctx.fight, fighter)
    target = ctx.target(fighter, command.target)
    if target not in ctx.system.choices.in_range(ctx.fight, fighter):
        raise Refusal(f"{target.name} is not an opponent next to {fighter.name}. Move first.")
    effects.reveal(ctx, fighter)
    face = ctx.dice.roll(6)
    landed = face <= fighter.sheet.skill
    felled = landed and effects.hurt(target, 1, by=fighter)
    fighter.finished = True
    ctx.emit(Punched(who=fighter.name, whom=target.name, face=face, landed=landed, health=effects.health(target)))
    if felled:
        effects.fall(ctx, target)


def move(ctx, fighter, command):
    require_only(command, "to")
    require_turn(ctx.fight, fighter)
    if fighter.moved:
        raise Refusal(f"{fighter.name} has moved already. Punch, or use /done.")
    movement = ctx.system.choices.movement(ctx.fight, fighter, "")
    path = moving.route(ctx.fight, fighter, movement, moving.parse_goal(ctx, fighter, command.to))
    moving.walk(ctx, fighter, movement, path)
    fighter.moved = True


class BrawlSheets(Sheets):
    sheet_type = BrawlSheet
    score_names = ("skill", "grit")
    starter = data.add_to_library(
        Library(),
        {"character": [{"name": "Boxer", "skill": 4, "grit": 3}], "monster": [{"name": "Lout"}]},
        {},
        lambda table, library: parse_model(BrawlSheet, table, library),
    )

    def create_fighter(self, fight, sheet):
        return Brawler(name=sheet.name, sheet=sheet)

    def refresh(self, fight, fighter):
        effects.set_max_life(fighter, fighter.sheet.grit)


class BrawlTurns(Turns):
    def awaited(self, fight):
        return [each for each in fight.in_sight() if each.side == fight.side and each.life and not each.finished]

    def finish(self, ctx, fighter):
        fighter.finished = True

    def advance(self, ctx):
        fight = ctx.fight
        fight.window += 1
        for fighter in fight.fighters.values():
            fighter.moved = fighter.finished = False
        if fight.side == "foe":
            ctx.emit_results()
            ctx.next_round()
        fight.side = "party" if fight.side == "foe" else "foe"

    def stage(self, fight):
        return Stage("turn", fight.side, SIDE_NAMES[fight.side], hint="Move, and then punch.")


class BrawlChoices(Choices):
    def offers(self, fight, fighter, library):
        for target in self.in_range(fight, fighter):
            yield Offer("strike", f"Punch {target.name}", Strike(actor=fighter.name, target=target.name))
        yield from moving.move_offers(fight, fighter)

    def chances(self, fight, fighter, command):
        chance = fighter.sheet.skill / 6
        return Chances(hit=chance, damage=chance) if isinstance(command, Strike) else None

    def movement(self, fight, fighter, pace):
        return Movement(budget=STEPS, unit="step")


class Brawl(System):
    key = "brawl"
    title = "Brawl"
    life_name = "Grit"
    fight_type = BrawlFight
    sheets = BrawlSheets()
    turns = BrawlTurns()
    choices = BrawlChoices()
    acts = {Strike: punch, Move: move}
    messages = {Punched: tell_punch}
    deeds = {Punched: lambda event: deed(event.who, "hit" if event.landed else "missed", event.whom)}
    guide = ("The Party acts, and then the Foes.", "A punch lands if a d6 is no higher than your Skill.")
