"""Derived values, each with the working that a sheet shows."""

from bot.rules import names
from bot.rules.common.effects import set_max_life
from bot.rules.moment.gear import DERIVED, Learned, Row, Weapon, Worn
from bot.rules.moment.sheet import Block, Character
from bot.rules.moment.state import MomentFight, MomentFighter
from bot.rules.parsing import error_context
from bot.rules.refusal import Refusal
from bot.rules.sheet import Modifier
from bot.rules.switches import Options, int_between
from bot.rules.text import fold_name, join_words, with_sign

Worked = tuple[int, str]
LEAST_TO_LEARN = 12
RUNNING = ("quanta", "beats_left", *DERIVED)
_UNARMOURED = Row(name="no armour", beats=14)
_GENERAL = {stat: (stat, stat.rpartition("_")[2]) for stat in DERIVED if stat.endswith(("_strike", "_damage"))}


def over(score: int) -> int:
    return max(0, score - 12)


def avg(sheet: Character, a: str, b: str, options: Options) -> Worked:
    x, y = getattr(sheet, a), getattr(sheet, b)
    if options["derived"] == "literal":
        return x + y // 2, f"{a.title()} {x} + {b.title()} {y} ÷ 2"
    return (x + y) // 2, f"({a.title()} {x} + {b.title()} {y}) ÷ 2"


def _plus(worked: Worked, amount: int, why: str) -> Worked:
    if not amount:
        return worked
    return worked[0] + amount, f"{worked[1]} {with_sign(amount)[0]} {why} {abs(amount)}".removeprefix(" + ")


def _character(sheet: Character, options: Options) -> dict[str, Worked]:
    def bonus(name: str, share: int = 1) -> Worked:
        score = getattr(sheet, name)
        return over(score) // share, f"{'half of ' * (share > 1)}{name.title()} {score} over 12"

    def total(a: str, b: str) -> Worked:
        x, y = getattr(sheet, a), getattr(sheet, b)
        return x + y, f"{a.title()} {x} + {b.title()} {y}"

    table = options["armor_table"]
    armor = sheet.armor.row(table) if sheet.armor else _UNARMOURED
    shield = sheet.shield.row(table) if sheet.shield else Row()
    worn = armor.name or (sheet.armor.name if sheet.armor else "")
    dar = _plus((armor.dar, f"{worn} {armor.dar}"), shield.dar, "shield")
    dar = _plus(_plus(dar, over(sheet.agility) // 2, "Defense bonus"), sheet.natural_dar, "natural")
    summed = options["detect_danger"] == "sum"
    danger = total("perception", "intellect") if summed else avg(sheet, "perception", "intellect", options)
    return {
        "life_force": _plus(total("vitality", "durability"), 2 * over(sheet.durability), "bonus"),
        "quanta": _plus(total("magic", "vitality"), 2 * over(sheet.magic), "bonus"),
        "melee_strike": avg(sheet, "might", "agility", options),
        "missile_strike": avg(sheet, "perception", "agility", options),
        "magic_strike": _plus(avg(sheet, "magic", "intellect", options), over(sheet.intellect) // 2, "bonus"),
        "melee_damage": bonus("might"),
        "missile_damage": bonus("agility"),
        "dar": dar,
        "beats": _plus((armor.beats, f"{worn} {armor.beats}"), shield.beats, "shield"),
        "detect_danger": _plus(danger, over(sheet.perception) // 2, "Sixth Sense"),
        "morale": (sheet.vitality, "Vitality"),
        "fast_talk": bonus("persuasion", 2),
    }


def _block(sheet: Block) -> dict[str, Worked]:
    stated = dict.fromkeys(("melee_strike", "missile_strike", "magic_strike"), sheet.strike)
    stated |= {name: getattr(sheet, name) for name in ("dar", "beats", "morale", "detect_danger")}
    return {
        stat: ((stated | {"life_force": sheet.life}).get(stat, 0), "") for stat in (*DERIVED, "life_force", "quanta")
    }


def worked(sheet: Character | Block, options: Options) -> dict[str, Worked]:
    key = (options["derived"], options["detect_danger"], options["armor_table"])
    found: dict[str, Worked] | None = sheet.memo.get(key)
    if found is None:
        found = sheet.memo[key] = _character(sheet, options) if isinstance(sheet, Character) else _block(sheet)
    return found


def modifiers(fighter: MomentFighter, stat: str) -> list[tuple[int, str]]:
    stats = _GENERAL.get(stat, (stat,))
    return [(m.amount, m.name) for m in fighter.modifiers if m.stat in stats]


def base(fight: MomentFight, fighter: MomentFighter, stat: str) -> int:
    if stat == "morale" and isinstance(fighter.sheet, Block) and fighter.sheet.companion:
        hirer = _hirer(fight, fighter, fighter.sheet.hirer)
        return (learned(fight, hirer, "leadership") if hirer else None) or fighter.sheet.morale
    return worked(fighter.sheet, fight.options)[stat][0]


def value(fight: MomentFight, fighter: MomentFighter, stat: str) -> int:
    found = base(fight, fighter, stat)
    return max(0, found + fighter.bonus(*_GENERAL.get(stat, (stat,)))) if fighter.modifiers else found


def _hirer(fight: MomentFight, companion: MomentFighter, name: str) -> MomentFighter | None:
    """The one named, or else the character of whoever plays the companion. The hidden lead nobody."""
    characters = [f for f in fight.in_sight() if isinstance(f.sheet, Character) and f.side == companion.side]
    if name:
        return next((f for f in characters if fold_name(f.name) == fold_name(name)), None)
    keeper = (companion.player, companion.reserved)
    return next((f for f in characters if any(keeper) and (f.player, f.reserved) == keeper), None)


def learned_value(sheet: Character, capability: Learned, options: Options) -> Worked:
    return avg(sheet, capability.pair[0], capability.pair[1], options)


def learned(fight: MomentFight, fighter: MomentFighter, name: str) -> int | None:
    """None for one who did not take it."""
    sheet = fighter.sheet
    if isinstance(sheet, Block):
        return (sheet.skullduggery or None) if name == "skullduggery" else None
    found = next((c for c in sheet.learned if fold_name(c.name) == fold_name(name)), None)
    return learned_value(sheet, found, fight.options)[0] if found else None


def total_beats(fight: MomentFight, fighter: MomentFighter) -> int:
    beats = max(0, value(fight, fighter, "beats"))
    return beats // 2 if "crippled" in fighter.conditions else beats


def beats_left(fight: MomentFight, fighter: MomentFighter) -> int:
    return 0 if fighter.stopped else max(0, total_beats(fight, fighter) - fighter.spent)


def stance_cost(fight: MomentFight, fighter: MomentFighter, stance: str) -> int:
    total = total_beats(fight, fighter)
    return int(fight.options[f"cost_{stance}"]) or (total if stance == "rise" else (total + 1) // 2)


def quanta_left(fight: MomentFight, fighter: MomentFighter) -> int:
    return max(0, value(fight, fighter, "quanta") - fighter.used.get("quanta", 0))


def is_monster(fighter: MomentFighter) -> bool:
    return isinstance(fighter.sheet, Block) and not fighter.sheet.companion


def validate_gear(sheet: Character, gear: Weapon | Worn, options: Options) -> None:
    if isinstance(gear, Weapon):
        needs, where = {"might": gear.might, "agility": gear.agility}, ""
    else:
        needs, where = {"might": gear.row(options["armor_table"]).might}, f" in the {options['armor_table']} table"
    for name, least in needs.items():
        if getattr(sheet, name) < least and not sheet.allow_gear:
            raise Refusal(
                f"{gear.name.capitalize()} needs {name.title()} {least}{where}, and {sheet.name} has "
                f"{getattr(sheet, name)}. Choose lighter gear, or have the DN allow it (allow_gear)."
            )


def enter(fight: MomentFight, sheet: Character | Block) -> MomentFighter:
    if isinstance(sheet, Character):
        for field, gear in (*(("weapons", w) for w in sheet.weapons), ("armor", sheet.armor), ("shield", sheet.shield)):
            with error_context(field):
                if gear:
                    validate_gear(sheet, gear, fight.options)
        for capability in sheet.learned:
            score, working = learned_value(sheet, capability, fight.options)
            if score < LEAST_TO_LEARN:
                raise Refusal(
                    f"learned: {capability.name} needs a value of {LEAST_TO_LEARN}, and for {sheet.name} it is "
                    f"{working} = {score}. Learn something else, or raise those."
                )
    return MomentFighter(name=sheet.name, sheet=sheet)


def refresh(fight: MomentFight, fighter: MomentFighter) -> None:
    set_max_life(fighter, value(fight, fighter, "life_force"))
    if fighter.loading:
        fighter.loading = {w.name: fighter.loading[w.name] for w in fighter.sheet.arms if w.name in fighter.loading}


def set_running(fight: MomentFight, fighter: MomentFighter, stat: str, text: str) -> None:
    if stat == "quanta":
        pool = value(fight, fighter, "quanta")
        fighter.used = {**fighter.used, "quanta": pool - int_between(0, pool)(text)}
    elif stat == "beats_left":
        fighter.spent = total_beats(fight, fighter) - int_between(0, 99)(text)
        fighter.moved = fighter.stopped = False
    else:
        # A derived value keeps its working: the DN's word is one more modifier.
        fighter.modifiers = tuple(m for m in fighter.modifiers if (m.name, m.stat) != ("DN", stat))
        change = max(
            -99, int_between(0, 99)(text) - base(fight, fighter, stat) - sum(a for a, _ in modifiers(fighter, stat))
        )
        fighter.modifiers += (Modifier(name="DN", stat=stat, amount=min(99, change)),) if change else ()


def pick_gear(text: str, carried: list[str], what: str, fighter: MomentFighter) -> str:
    if not carried:
        raise Refusal(f"{fighter.name} has no {what}. Do something else, or use /done.")
    if not text.strip():
        raise Refusal(f"Say which: {join_words(carried, 'or')}.")
    return names.resolve(text, carried, f"{what} on the sheet of {fighter.name}")
