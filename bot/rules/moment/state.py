"""What a Moment fight remembers, beside what every fight does. The fields are stored, so none can be renamed."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TypeAlias

from bot.rules import holdings, items
from bot.rules.belongings import entries_among
from bot.rules.commands import Manage
from bot.rules.context import ActionContext
from bot.rules.moment.gear import Armor, Potion, Shield, Wand, Weapon
from bot.rules.moment.sheet import MomentSheet
from bot.rules.scene import Side
from bot.rules.state import Fight, Fighter

PHASES = ("parley", "missile", "movement", "melee", "magic", "management")
# The phases that are for strikes with a weapon. Each has the name of its kind of strike.
STRIKE_PHASES = ("missile", "melee")
CONDITIONS = ("prone", "held", "shaken", "surprised", "crippled", "pinned", "defending", "burning")
# These end with the Moment as a matter of course, so their ending is not told.
FLEETING_CONDITIONS = ("pinned", "defending", "surprised")


@dataclass(kw_only=True)
class MomentFighter(Fighter):
    """A fighter, with what it has done so far in this Moment."""

    sheet: MomentSheet
    # Each weapon that is not loaded, with the number of Management actions that it still needs.
    loading: Mapping[str, int] = field(default_factory=dict)
    done: bool = False  # it does no more in this phase
    # The first release kept here the armour and shields that had been taken off. Loading turns them into items.
    stowed: tuple[Armor, ...] = ()
    stowed_shields: tuple[Shield, ...] = ()
    # While `acts` is still this number, it may do a task with the last Moment's unused Management action.
    late_task_at: int = -1

    # These start anew each Moment.
    struck: bool = False  # it has used its strike, hit or miss
    managed: bool = False  # it has taken its Management action
    spent: int = 0  # the Beats that it has spent
    moved: bool = False  # its Movement is over
    stopped: bool = False  # it stopped next to a foe, which forfeits its Beats
    hexes: int = 0  # how far it has moved
    sneaked: bool = False  # it sneaked into the hex where it stands
    guarding: tuple[str, ...] = ()  # the opponents that it wards off while it defends
    guard_named: bool = False  # it named them, so that others who strike are not added
    holding: Manage | None = None  # an action that was given early, and is held until Management
    holding_faces: tuple[int, ...] = ()  # the faces that were rolled by hand for that action
    holding_by_player: bool = False  # it is not the DN's, so it can put on only what the fighter has by then

    def __post_init__(self) -> None:
        for item in map(items.from_entry, (*self.stowed, *self.stowed_shields)):
            items.set_items(self, items.added(self.belongings.items, item))
            self.gear_taken_off = holdings.plus(self.gear_taken_off, {holdings.key_of(item): 1})
        self.stowed = self.stowed_shields = ()

    @property
    def potions(self) -> tuple[Potion, ...]:
        """The potions of its sheet and among its items. Of several with one name, the first is the next to be used."""
        if not self.belongings.items:
            return self.sheet.potions
        return self.in_order_of_use(self.sheet.potions, entries_among(self.belongings.items, Potion))

    @property
    def wands(self) -> tuple[Wand, ...]:
        """The wands and scrolls of its sheet and among its items, in the same order as `potions`."""
        if not self.belongings.items:
            return self.sheet.wands
        return self.in_order_of_use(self.sheet.wands, entries_among(self.belongings.items, Wand))

    @property
    def arms(self) -> tuple[Weapon, ...]:
        """The `arms` of its sheet, and any weapons among its items that get used up, which need no taking up."""
        sheet = self.sheet
        if not self.belongings.items:
            return sheet.arms
        by_name: dict[str, Weapon] = {}
        for weapon in entries_among(self.belongings.items, Weapon):
            if weapon.uses and sheet.can_wield(weapon) and all(weapon.name != own.name for own in sheet.arms):
                by_name.setdefault(weapon.name, weapon)
        return (*sheet.arms, *by_name.values())

    @property
    def has_areas(self) -> bool:
        """Whether any of its weapons, spells or wands has a radius."""
        if self.sheet.has_areas or not self.belongings.items:
            return self.sheet.has_areas
        return any(weapon.radius for weapon in self.arms) or any(wand.spell.radius for wand in self.wands)

    def drop_held_action(self) -> None:
        """Forget the action that is held until Management, and its faces."""
        self.holding = None
        self.holding_faces = ()
        self.holding_by_player = False

    def start_moment(self) -> None:
        """Forget what the fighter did in the last Moment."""
        self.struck = self.managed = self.moved = self.stopped = self.sneaked = self.guard_named = False
        self.spent = self.hexes = 0
        self.attacks_left = 0
        self.guarding = ()
        self.drop_held_action()


@dataclass(kw_only=True)
class MomentFight(Fight[MomentFighter]):
    """A fight, with its place in the Moment and the state of any talk."""

    fighters: Mapping[str, MomentFighter]
    departed: tuple[MomentFighter, ...] = ()
    sleepers: tuple[MomentFighter, ...] = ()
    phase: str = "parley"
    side: Side = "party"  # whose part of the phase it is
    talk_rounds: tuple[int, ...] = (1,)  # the Moments whose Parley waits for the fighters
    spoken: bool = False  # someone has spoken, so it is too late for an ambush
    truce: int = 0  # the Moments that a truce has left
    fast_talker: str = ""  # the fighter whose Fast Talk awaits the DN's answer
    fast_talk_faces: tuple[int, ...] = ()  # the faces that were rolled by hand for that Fast Talk
    fast_talked: bool = False  # the encounter's one Fast Talk has been rolled
    management_called: bool = False  # the DN has asked for this Moment's Management, so it waits without a reason
    # How bad each side's losses were when it last checked morale by itself, as `morale.py` grades them.
    losses_checked: Mapping[Side, int] = field(default_factory=dict)


MomentContext: TypeAlias = ActionContext[MomentFight, MomentFighter]


def conditions_shown(fight: MomentFight, fighter: MomentFighter) -> list[str]:
    """Return the fighter's conditions, but for being pinned where that has no effect. Every hit pins its target."""
    return [condition for condition in fighter.conditions if condition != "pinned" or fight.options["rear_attack"]]
