"""What each Management action does. `management.py` decides whether and when one is taken."""

from collections.abc import Callable
from typing import Any

from bot.rules import items
from bot.rules.belongings import entries_among
from bot.rules.commands import Manage
from bot.rules.common import effects, upkeep
from bot.rules.common import events as shared_events
from bot.rules.dungeon import working
from bot.rules.giving import gear
from bot.rules.models import Library, dump_model
from bot.rules.moment import checks, creation, events, fighters, inventory, legality, morale, sheet, values
from bot.rules.moment.gear import Armor, Shield, Weapon, Worn
from bot.rules.moment.sheet import Character
from bot.rules.moment.state import MomentContext, MomentFighter
from bot.rules.names import quoted
from bot.rules.refusal import Refusal
from bot.rules.state import REFEREE
from bot.rules.text import fold_name, join_words

BINDING_DICE = "1d6"


class NotNeededYet(Refusal):
    """There is no call for the action just now. There may be by Management, so it can still be held."""


def perform(ctx: MomentContext, fighter: MomentFighter, command: Manage) -> None:
    """Carry out the action. One that has no rule of its own is a task."""
    if not working.handles(ctx.fight, command):
        _RULES.get(command.action, _do_task)(ctx, fighter, command)
        return
    try:
        working.perform(ctx, fighter, command)
    except working.OutOfReach as refusal:
        raise NotNeededYet(refusal.message) from None


def _find_patient(ctx: MomentContext, fighter: MomentFighter, command: Manage, *, ends_crippled: bool) -> MomentFighter:
    """Return whom the fighter treats: itself, or the neighbour that it names. Refuse an ally who has no need of it."""

    def needs_treatment(patient: MomentFighter) -> bool:
        return patient.life < patient.max_life or (ends_crippled and "crippled" in patient.conditions)

    target = ctx.target(fighter, command.target) if command.target else fighter
    if ctx.fight.steps_apart(fighter, target) > 1:
        raise NotNeededYet(
            f"That works on oneself or a neighbour, and {target.name} is not next to {fighter.name}. Move first."
        )
    if target.side == fighter.side and not needs_treatment(target):
        others = [patient.name for patient in legality.patients(ctx.fight, fighter) if needs_treatment(patient)]
        advice = f"Name {join_words(others, 'or')} as the target." if others else "Do something else."
        raise NotNeededYet(f"{target.name} has no wound to treat. {advice}")
    return target


def _use_potion(ctx: MomentContext, fighter: MomentFighter, command: Manage) -> None:
    """Drink a potion, or give it to a neighbour. It need not be named if the fighter has only one kind."""
    carried = list(inventory.potions_left(fighter))
    if not command.item and len(carried) > 1:
        raise Refusal(f"Say which potion with the option item: {join_words(carried, 'or')}.")
    only_kind = carried[0] if carried else ""
    name = inventory.resolve_name(fighter, command.item or only_kind, carried, "potion left")
    potion = next(potion for potion in fighter.potions if potion.name == name)
    patient = _find_patient(ctx, fighter, command, ends_crippled=False)
    inventory.use_item(fighter, potion)
    ctx.emit(events.PotionUsed(who=fighter.name, whom="" if patient is fighter else patient.name, potion=name))
    effects.heal(ctx, patient, potion.dice)


def _bind_wound(ctx: MomentContext, fighter: MomentFighter, command: Manage) -> None:
    """Check Healer. A success restores Life Force and ends crippled."""
    if not values.has_learned(ctx.fight, fighter, "healer"):
        raise Refusal(f"Binding a wound is a Healer check, and {fighter.name} has not learned Healer. Try a potion.")
    patient = _find_patient(ctx, fighter, command, ends_crippled=True)
    check = checks.roll(ctx.fight, checks.capability_needs(ctx.fight, fighter, "Healer", command.modifier), ctx.dice)
    ctx.emit(events.WoundTended(who=fighter.name, whom=patient.name, check=check))
    if not check.passed:
        return
    effects.heal(ctx, patient, BINDING_DICE)
    if "crippled" in patient.conditions:
        effects.remove_conditions(patient, "crippled")
        ctx.emit(shared_events.Lifted(who=patient.name, condition="crippled"))


def _rally(ctx: MomentContext, fighter: MomentFighter, command: Manage) -> None:
    """Make a check that ends shaken for one ally, or for the fighter itself."""
    shaken = morale.shaken_allies(ctx.fight, fighter)
    if command.target:
        target = ctx.target(fighter, command.target)
        shaken = [ally for ally in shaken if ally is target]
    if not shaken:
        raise NotNeededYet(
            "A rally steadies someone shaken on one's own side, and this finds nobody. Do something else."
        )
    if len(shaken) > 1:
        choices = join_words((ally.name for ally in shaken), "or")
        raise Refusal(f"Say whom to rally with the option target: {choices}.")
    (ally,) = shaken
    check = checks.roll(ctx.fight, morale.rally_needs(ctx.fight, fighter, command.modifier), ctx.dice)
    ctx.emit(events.Rallied(who=fighter.name, whom=ally.name, check=check))
    if check.passed:
        effects.remove_conditions(ally, "shaken")


def _treat(ctx: MomentContext, fighter: MomentFighter, command: Manage) -> None:
    """End the conditions that hurt the fighter or a neighbour, such as burning. It takes no check."""
    try:
        upkeep.treat(ctx, fighter, command)
    except upkeep.NothingToTreat as refusal:
        raise NotNeededYet(refusal.message) from None


def _reload(ctx: MomentContext, fighter: MomentFighter, command: Manage) -> None:
    """Spend the action on loading the weapon that is named, or else the first that needs it."""
    name = inventory.parse_weapon(fighter, command.item).name if command.item else next(iter(fighter.loading), "")
    if name not in fighter.loading:
        raise Refusal(f"{fighter.name} has nothing to load there. Only a heavy crossbow needs it, after a shot.")
    loading = dict(fighter.loading)
    loading[name] -= 1
    fighter.loading = {weapon: actions for weapon, actions in loading.items() if actions}
    ctx.emit(events.Loaded(who=fighter.name, weapon=name, left=loading[name]))


def _swap_gear(ctx: MomentContext, fighter: MomentFighter, command: Manage) -> None:
    """Put on other armour, or take up, change or put away a shield."""
    old = fighter.sheet
    if not isinstance(old, Character):
        raise Refusal(f"{fighter.name} has no armour or shield to swap. The DN changes its DAR with /dn set.")
    removes_shield = command.action == "stow" or fold_name(command.item) == "noshield"
    is_spare_armor = gear.find_spare(fighter, command.item, ["armor"], ())
    if old.shield and command.action == "draw" and not is_spare_armor:
        raise Refusal(f"{fighter.name} is holding a shield already. Use action:swap to change it.")
    if removes_shield and not old.shield:
        raise Refusal(f"{fighter.name} is holding no shield. Use action:swap to take one up.")
    if not command.item:
        raise Refusal("Say what to put on with the option item: an armour, a shield, or no shield.")

    old_dar = values.value(ctx.fight, fighter, "dar")
    table = dump_model(old, Library())
    if removes_shield:
        table["shield"] = None
    else:
        table = _put_on(ctx, fighter, table, command.item)
    new = sheet.parse(table, ctx.library)
    assert isinstance(new, Character)
    for shelf, new_piece, old_piece in (("armor", new.armor, old.armor), ("shield", new.shield, old.shield)):
        if new_piece != old_piece:
            if new_piece:
                fighters.validate_gear(new, new_piece, ctx.fight.options)
            gear.wear(ctx, fighter, shelf, new_piece)
    worn = [piece.name for piece in (new.armor, new.shield) if piece]
    ctx.emit(
        events.GearSwapped(who=fighter.name, worn=worn, dar=values.value(ctx.fight, fighter, "dar"), old_dar=old_dar)
    )


def without_gifts(library: Library) -> Library:
    """Return the library with no armour or shield but that for wearing none, which anyone can put on."""
    bare = Library({**library.shelves, "armor": {}, "shield": {}})
    return bare.plus("armor", [library.get("armor", items.NO_ARMOR)])


def _put_on(ctx: MomentContext, fighter: MomentFighter, table: dict[str, Any], item: str) -> dict[str, Any]:
    """Return the sheet's table with armour or a shield put on. It must be the fighter's own, unless the DN gives it."""
    assert isinstance(fighter.sheet, Character)
    things = fighter.belongings.items
    spares: list[Worn] = [*entries_among(things, Armor), *entries_among(things, Shield)]
    # A held action is taken from the referee's seat. If a player gave it, its library is `without_gifts` already.
    is_given = ctx.by_dn or ctx.seat is REFEREE
    library = ctx.library if is_given else without_gifts(ctx.library)
    wearable = Library({shelf: library.shelves[shelf] for shelf in items.WORN_SHELVES})
    for piece in (*filter(None, (fighter.sheet.armor, fighter.sheet.shield)), *spares):
        wearable = wearable.plus(piece.shelf, [piece])
    try:
        return creation.equip(table, item, wearable)
    except Refusal:
        if ctx.by_dn:
            raise
        choices = join_words([*items.totals(gear.spares(fighter)), "no shield", "no armour"], "or")
        raise Refusal(
            f"{fighter.name} has no {quoted(item)} to put on. Choose {choices}. Only the DN can give other gear."
        ) from None


def take_up_weapon(ctx: MomentContext, fighter: MomentFighter, weapon: Weapon, *, is_swap: bool) -> None:
    """Put a spare weapon on the sheet. In a swap, it replaces its namesake or else the first for the same use."""
    character = fighter.sheet
    if not isinstance(character, Character):
        raise Refusal(f"{fighter.name} takes up no weapons. The DN changes its damage with /dn set.")
    fighters.validate_gear(character, weapon, ctx.fight.options)
    lasting = [old for old in character.weapons if not old.uses]
    namesakes = [old.name for old in lasting if old.name == weapon.name]
    alike = [old.name for old in lasting if old.melee == weapon.melee]
    ctx.emit(events.WeaponHandled(who=fighter.name, weapon=weapon.name, verb="draw"))
    gear.take_up(ctx, fighter, weapon, (namesakes or alike)[:1] if is_swap else ())
    if weapon.load and ctx.fight.has_turns:
        fighter.loading = {**fighter.loading, weapon.name: weapon.load}


def _do_task(ctx: MomentContext, fighter: MomentFighter, command: Manage) -> None:
    """Tell of a task in free text, with a check if one is asked for. The DN says what comes of it."""
    ctx.emit(events.TaskDone(who=fighter.name, action=command.action, note=command.note))
    if command.check:
        ctx.emit(checks.roll_check(ctx.fight, fighter, command.check, command.modifier, ctx.dice))


_RULES: dict[str, Callable[[MomentContext, MomentFighter, Manage], None]] = {
    "potion": _use_potion,
    "bind": _bind_wound,
    "rally": _rally,
    "treat": _treat,
    "reload": _reload,
    "swap": _swap_gear,
    "stow": _swap_gear,
    "draw": _swap_gear,
}
