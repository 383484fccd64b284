"""Moment's events in words."""

from bot.rules.api import Wording
from bot.rules.text import join_words, pluralize, with_sign
from bot.rules.wording import Facts, added_up, at, now, thrown

_ICONS = {"melee": "⚔️", "missile": "🏹", "magic": "✨"}


def _rolled(f: Facts) -> str:
    return f"needs {f['needs']}, rolled {f['rolled']}"


def _why(f: Facts) -> str:
    (score, name), *rest = f["why"]
    return ", ".join([f"{name} {score}", *(f"{why} {with_sign(amount)}" for amount, why in rest)])


def _strike(f: Facts) -> str:
    verb = ("ripostes and " if f["riposte"] else "") + ("hits" if f["passed"] else "misses")
    weapon = "" if f["weapon"] == "attack" else f" ({f['weapon']})"
    line = f"{_ICONS[f['way']]} {f['who']} {verb} {f['whom']}{weapon}: {_rolled(f)}"
    if not f["passed"]:
        return f"{line}." + (f"\n*{_why(f)}*" if len(f["why"]) > 1 else "")
    below = sum(amount for amount, _ in f["sum"]) < 0
    total = f"{added_up(f['sum'])}{', so' if below else ' ='} " * (len(f["sum"]) > 1 or below) + f"{f['damage']} damage"
    sources = [thrown(f), *(f"{why} {with_sign(amount)}" for amount, why in f["bonuses"])]
    if "reckless" in f:
        sources.append(f"Reckless {thrown({'dice': '2d6', 'faces': f['reckless']})}")
    return f"{line}: {total}.{now(f)}\n*{' · '.join(filter(None, (_why(f), ', '.join(filter(None, sources)))))}*"


def _object(f: Facts) -> str:
    whom: str = "themself" if f["whom"] == f["who"] else f["whom"]
    return whom


def _check(icon: str, tries: str, passed: str, failed: str) -> Wording:
    def words(f: Facts) -> str:
        outcome = (passed if f["passed"] else failed).format_map(f)
        does = tries.format_map({**f, "value": f["why"][0][1], "whom": _object(f)})
        # The working is shown where the words and the number needed do not give it.
        plain = len(f["why"]) == 1 and f["why"][0][1].lower() in does.lower()
        return f"{icon} {f['who']} {does}{'' if plain else f' ({_why(f)})'}: {_rolled(f)}. {outcome}"

    return words


def _fast_talk(f: Facts) -> str:
    total = added_up([(n, "") for n in (*f["faces"], f["modifier"]) if n] or [(0, "")])
    return f"🕊️ The Foes listen to {f['who']}. Fast Talk rolls {total}: a truce of {pluralize(f['moments'], 'Moment')}."


WORDING: dict[str, Wording] = {
    "strike": _strike,
    "check": _check("🎲", "checks {value}", "**Success.**", "**Failure.**"),
    "morale": _check("😰", "checks morale", "It holds.", "{who} is **shaken**."),
    "ambushed": _check("❗", "is ambushed", "Not surprised.", "{who} is **surprised**."),
    "bushwhack": _check("🗡️", "creeps up on {whom}", "Unnoticed.", "{whom} notices."),
    "spell": _check("✨", "aims {spell} at {whom}", "It works.", "It fails."),
    "bind": _check("🩹", "tends {whom}", "It helps.", "It does no good."),
    "rally": _check("📣", "rallies {whom}", "No longer shaken.", "Still shaken."),
    "cast": lambda f: f"{f['who']} casts {f['spell']}" + (f" ({f['paid']})." if f["paid"] else "."),
    "lapsed": "The second strike lapses: {whom} is {why}.",
    "pushed": lambda f: f"💥 {f['whom']} is pushed back{at(f, 'to')}.",
    "stepped_in": lambda f: f"{f['who']} steps in{at(f)}.",
    "unmoved": "💥 {who} has no room to be pushed back.",
    "spent": lambda f: f"{f['who']} {f['deed']} ({pluralize(f['cost'], 'Beat')}, {f['left']} left).",
    "turned": "{who} faces {facing}.",
    "defends": lambda f: f"🛡️ {f['who']} defends against {join_words(f['against']) or 'the first two to strike'}.",
    "holds": "{who} holds an action for Management ({action}). Striking first gives it up.",
    "unheld": "{who} has used the strike, and so gives up the held action ({action}).",
    "dropped": "{who} cannot take the held action ({action}). {why}",
    "drew": "{who} {verb}s the {weapon}, which is free.",
    "potion": lambda f: f"🧪 {f['who']} " + (f"gives {f['whom']}" if f["whom"] else "drinks") + f" the {f['potion']}.",
    "loads": lambda f: f"{f['who']} loads the {f['weapon']}" + (f": {f['left']} more to go." if f["left"] else "."),
    "swapped": "{who} now wears {wearing}: DAR {dar}.",
    "task": lambda f: f"{f['who']} {f['deed']}" + (f": {f['note']}" if f["note"] else "."),
    "fast_talk_offered": "{who} tries Fast Talk with {count}d6. The DN answers with /dn parley.",
    "fast_talk": _fast_talk,
    "listened": "The other side listens.",
    "ignored": "The other side will not listen.",
    "truce_over": "The truce is over.",
    "truce_broken": "{who} breaks the truce.",
}
