"""The strike options: the special ways to strike that `/strike option:` takes.

Each option is one subclass of `StrikeOption`, marked `@register`. Its switch, its offers, its odds, its suggestions and
its place in a plan all follow from that class, so no other module names an option.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Literal

from bot.rules import names, visibility
from bot.rules.commands import Strike
from bot.rules.common import effects, moving, placing
from bot.rules.grid.hexes import Hex, distance
from bot.rules.moment import blows, checks, legality, movement, pushing, values
from bot.rules.moment.blows import Blow, ExtraDamage
from bot.rules.moment.gear import Weapon
from bot.rules.moment.sheet import Character
from bot.rules.moment.state import MomentContext, MomentFight, MomentFighter
from bot.rules.refusal import Refusal
from bot.rules.switches import Switch


@dataclass(frozen=True)
class Attack:
    """A `/strike` with its fighters, weapon and option looked up."""

    command: Strike
    option: StrikeOption
    attacker: MomentFighter
    target: MomentFighter
    second_target: MomentFighter  # of a second strike; it is `target` unless the command names another
    blow: Blow


class StrikeOption:
    """The rules of one strike option. An option sets `name`, `description` and `phase`, and whatever else differs.

    The odds are worked out from the attributes and from `strikes_from` and `second_blow`, so anything that changes the
    number needed or the damage belongs there. The other methods are for requirements and side effects.
    The odds do not foresee what a condition left by the first blow does to a riposte or to a second strike.
    """

    name = ""  # as it is typed and stored
    description = ""  # of its switch, which has the option's name and is on in the advanced preset
    hint = ""  # what it does, to a player who has read no rules, if `description` will not do for that
    phase = ""  # "melee", "missile" or "movement"

    # The switch that turns it on, for an option that is part of a wider rule and has no switch of its own.
    shared_switch = ""
    # Any more switches that tune it. No preset changes these.
    tuning_switches: tuple[Switch, ...] = ()
    open_to_monsters = False
    is_free = False  # it is never worse than a plain strike, so Act, plans and tactics use it unasked

    die_modifier = 0  # a plus on the die makes the strike harder
    extra_damage = ""  # the dice that a hit adds, such as "1d6"
    weapon: Weapon | None = None  # what it always strikes with, in place of one from the sheet
    # A capability that is checked before the blow. On a success the target does not turn to face the attacker.
    stealth_check = ""
    condition = ""  # what a hit leaves on the target, unless it fells it
    condition_moments = 0  # how many Moments it lasts after this one; 0 means the whole fight
    provokes_riposte = False

    second_strike: Literal["never", "after a hit", "always"] = "never"
    takes_second_target = False  # the second strike may be at someone else

    closes_in = False  # `before_strike` moves the attacker into reach, so the target need not be in reach yet
    planned_pace = ""  # the pace at which a plan with this option moves, if it does not walk

    @property
    def title(self) -> str:
        """The name as it is shown, such as Quick Shot."""
        return checks.title(self.name)

    def first_blow(self, kind: str, weapon: Weapon, modifier: int) -> Blow:
        """Return the blow that the attributes describe."""
        on_the_die = ((self.die_modifier, self.title),) if self.die_modifier else ()
        extra_damage = ExtraDamage(self.title, self.extra_damage) if self.extra_damage else None
        return Blow(kind, weapon, on_the_die, modifier, extra_damage)

    # The hooks that an option may override, in the order in which a strike comes to them.

    def why_unavailable(self, fight: MomentFight, fighter: MomentFighter) -> str:
        """Return why the fighter cannot use this option at all in this fight, or "" if it can.

        This is for a requirement on the fighter, such as a least Agility, since it keeps the option out of plans and
        suggestions too. An override should ask this method first. The reason takes no full stop.
        """
        switch = self.shared_switch or self.name
        return legality.why_no_advanced_option(fight, fighter, switch, open_to_monsters=self.open_to_monsters)

    def prefers_missile(self, weapon: Weapon) -> bool:
        """Whether this missile weapon should be picked before others, when the command names none."""
        return True

    def validate(self, fight: MomentFight, attack: Attack) -> None:
        """Refuse an attack that fails a requirement on its weapon, target or place. The usual ones have been met."""

    def before_strike(self, ctx: MomentContext, attack: Attack) -> bool:
        """Do whatever comes before the Moment's strike is spent. Return whether the strike goes ahead."""
        return True

    def on_hit(self, ctx: MomentContext, attacker: MomentFighter, target: MomentFighter) -> None:
        """Do what follows each hit, before any riposte or knock-back. The target may be down."""
        already_lasts = target.conditions.get(self.condition) == 0
        if self.condition and target.life and not already_lasts:
            blows.afflict(ctx, target, self.condition, self.condition_moments)

    def second_blow(self, fight: MomentFight, first: Blow) -> Blow:
        """Return the blow of the second strike."""
        return first

    # These two are only for an option of the Movement phase.

    def strikes_from(self, fight: MomentFight, attack: Attack) -> Hex:
        """Return the hex in which `before_strike` would leave the attacker."""
        return attack.attacker.at

    def is_ready_in_place(self, fight: MomentFight, fighter: MomentFighter) -> bool:
        """Whether the fighter could use it on a neighbour without moving on, and so is awaited with no Beats left."""
        return True


# A strike with no option.
PLAIN = StrikeOption()
# Every option by name, in the order in which they are offered.
OPTIONS: dict[str, StrikeOption] = {}


def register(option_type: type[StrikeOption]) -> type[StrikeOption]:
    """Add an option to the game. This is a class decorator."""
    OPTIONS[option_type.name] = option_type()
    return option_type


def parse_option(text: str) -> StrikeOption:
    """Return the option that was typed, or `PLAIN` if the text is empty."""
    return OPTIONS[names.resolve(text, OPTIONS, "strike option")] if text else PLAIN


def available_options(fight: MomentFight, fighter: MomentFighter) -> list[StrikeOption]:
    """Return the options that are switched on and open to this fighter, whatever their phase."""
    return [option for option in OPTIONS.values() if not option.why_unavailable(fight, fighter)]


@register
class Exploit(StrikeOption):
    """A melee hit earns a second strike at the same target, with a modifier on the die that the table chooses."""

    name = "exploit"
    description = "a second strike after a melee hit"
    phase = "melee"
    tuning_switches = (Switch("exploit_die", "what Exploit's second strike adds to the die", (-2, 2)),)
    second_strike = "after a hit"
    is_free = True

    def second_blow(self, fight: MomentFight, first: Blow) -> Blow:
        return replace(first, on_the_die=((int(fight.options["exploit_die"]), self.title),))


@register
class Reckless(StrikeOption):
    """A wild swing that does more damage. Hit or miss, a target that still stands strikes back at once."""

    name = "reckless"
    description = "harder to hit, 2d6 more damage, and a riposte"
    hint = "a wild swing; they strike back"
    phase = "melee"
    die_modifier = 4
    extra_damage = "2d6"
    provokes_riposte = True


@register
class Bushwhack(StrikeOption):
    """One who has sneaked into a rear hex this Moment, or is hidden in one, may strike from the rear.

    That takes a Skullduggery check.
    """

    name = "bushwhack"
    hint = "a sneak attack from behind"
    phase = "melee"
    shared_switch = "rear_attack"
    open_to_monsters = True
    stealth_check = "Skullduggery"
    planned_pace = "sneak"

    def validate(self, fight: MomentFight, attack: Attack) -> None:
        attacker, target = attack.attacker, attack.target
        if not values.has_learned(fight, attacker, "skullduggery"):
            raise Refusal(f"Bushwhacking takes Skullduggery, which {attacker.name} has not learned. Strike plainly.")
        has_sneaked = attacker.sneaked or visibility.is_hidden(fight, attacker)
        if not (has_sneaked and placing.is_behind(attacker.at, target)):
            raise Refusal(f"To bushwhack, sneak into a place behind {target.name} this Moment. Strike plainly.")


@register
class QuickShot(StrikeOption):
    """A bow shoots twice, and the targets may differ."""

    name = "quick_shot"
    description = "two shots with a bow"
    hint = "two hasty shots"
    phase = "missile"
    die_modifier = 2
    second_strike = "always"
    takes_second_target = True

    def prefers_missile(self, weapon: Weapon) -> bool:
        return weapon.bow

    def validate(self, fight: MomentFight, attack: Attack) -> None:
        weapon = attack.blow.weapon
        if not weapon.bow:
            raise Refusal(f"Quick Shot takes a bow, and the {weapon.name} is not one. Shoot without the option.")


@register
class Cripple(StrikeOption):
    """A hard shot that does its damage, and halves the target's Beats for the rest of the fight."""

    name = "cripple"
    description = "a hard shot that halves the target's Beats"
    hint = "a hit also halves how far they can move"
    phase = "missile"
    die_modifier = 4
    condition = "crippled"


@register
class ShieldRush(StrikeOption):
    """A run that ends in a blow with the shield. A hit pushes the target straight back, and takes its hex."""

    name = "shield_rush"
    description = "charge with a shield in Movement"
    hint = "charge, and push them back; it is your strike"
    phase = "movement"
    weapon = Weapon(name="shield rush", damage="1d6")
    closes_in = True

    MIN_RUN = 3  # hexes, counting those that the fighter has moved already this Moment

    def validate(self, fight: MomentFight, attack: Attack) -> None:
        if attack.command.push:
            raise Refusal("A shield rush pushes straight back. Leave out push.")

    def before_strike(self, ctx: MomentContext, attack: Attack) -> bool:
        """Make the run, which ends the move. There is no strike if a hidden opponent stops the run short."""
        attacker = attack.attacker
        if not self._has_shield(ctx.fight, attacker):
            raise Refusal("A shield rush takes a medium or heavy shield, from the advanced table. Use /move instead.")
        if "prone" in attacker.conditions:
            raise Refusal(f"{attacker.name} is prone, and the prone cannot rush. Rise with /move stance:rise.")
        path = self._rest_of_run(ctx.fight, attack)
        if path:
            effects.reveal(ctx, attacker)
            movement.travel(ctx, attacker, path, "walk")
        attacker.moved = attacker.stopped = attacker.done = True
        return attacker.life > 0 and (not path or attacker.at == path[-1])

    def on_hit(self, ctx: MomentContext, attacker: MomentFighter, target: MomentFighter) -> None:
        if target.life:
            pushing.push_straight_back(ctx, attacker, target)

    def strikes_from(self, fight: MomentFight, attack: Attack) -> Hex:
        path = self._rest_of_run(fight, attack)
        return path[-1] if path else attack.attacker.at

    def is_ready_in_place(self, fight: MomentFight, fighter: MomentFighter) -> bool:
        return fighter.hexes >= self.MIN_RUN and self._has_shield(fight, fighter)

    def _has_shield(self, fight: MomentFight, fighter: MomentFighter) -> bool:
        """Whether the fighter has a shield that is medium or heavy in this fight's armour table."""
        if not isinstance(fighter.sheet, Character) or fighter.sheet.shield is None:
            return False
        return fighter.sheet.shield.row(fight.options["armor_table"]).weight.lower() in ("medium", "heavy")

    def _rest_of_run(self, fight: MomentFight, attack: Attack) -> list[Hex]:
        """Return the hexes that are still to be entered. Refuse a run that cannot arrive, or is too short."""
        attacker, target = attack.attacker, attack.target
        path = []
        if distance(attacker.at, target.at) != 1:
            movement.require_can_move(attacker)
            allowance = movement.movement(fight, attacker, "walk")
            path = moving.route(fight, attacker, allowance, moving.Goal("close", target))
            if distance(path[-1], target.at) != 1:
                raise Refusal(
                    f"{attacker.name} cannot reach {target.name} this Moment, so there is no rush. Use /move."
                )
        run = attacker.hexes + len(path)
        if run < self.MIN_RUN:
            raise Refusal(
                f"A shield rush needs a run of {fight.describe_distance(self.MIN_RUN)}, and this would be "
                f"{fight.describe_distance(run)}. Move first with more:true, or strike in Melee."
            )
        return path
