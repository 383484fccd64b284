"""Turns what a script says of a form's menus and tick boxes into what Discord's client would send for them."""

import re
from collections.abc import Mapping

from discord import ComponentType

from bot.practice.hints import hint
from bot.practice.messages import Modal
from bot.practice.sim import Json
from bot.rules.parsing import error_context, parse_bool
from bot.rules.refusal import Refusal
from bot.rules.text import fold_name, truncate


def is_text_box(field: Json) -> bool:
    """Return whether a form's field is typed in, and not picked from or ticked."""
    return bool(field["type"] == ComponentType.text_input.value)


def resolve_choices(form: Modal, answers: Mapping[str, object]) -> dict[str, object]:
    """Return the answers with options' values for their labels, and true or false for a tick box's text.

    The keys of `answers` are the fields' labels or custom ids. A menu that is left out keeps what starts out picked.
    """
    resolved = dict(answers)
    for label, field in form.fields.items():
        key = field["custom_id"] if field["custom_id"] in answers else label
        answer = answers.get(key)
        if field["type"] == ComponentType.checkbox.value and isinstance(answer, str):
            with error_context(label):
                resolved[key] = parse_bool(answer)
        elif field["type"] == ComponentType.select.value and (answer is None or isinstance(answer, str)):
            resolved[key] = _picks(label, field, answer)
    return resolved


def _picks(label: str, field: Json, answer: str | None) -> list[str]:
    """Return the values of the options that an answer names. Several are divided by commas."""
    options = field["options"]
    if answer is None:
        picks = [option["value"] for option in options if option.get("default")]
    elif (whole := _find_value(options, answer)) is not None:
        picks = [whole]
    else:
        picks = [_require_value(label, options, text) for text in re.split("[,;]", answer) if text.strip()]
    picks = list(dict.fromkeys(picks))
    if not picks and field.get("required", True):
        raise Refusal(f"The field {label} needs a choice. {hint('', [option['label'] for option in options])}")
    if len(picks) > field.get("max_values", 1):
        raise Refusal(f"The field {label} takes at most {field.get('max_values', 1)}, not {len(picks)}.")
    return picks


def _find_value(options: list[Json], text: str) -> str | None:
    """Return the value of the option with this label, or else with this value, or None if there is none."""
    for key in ("label", "value"):
        for option in options:
            if fold_name(option[key]) == fold_name(text):
                return str(option["value"])
    return None


def _require_value(label: str, options: list[Json], text: str) -> str:
    value = _find_value(options, text)
    if value is None:
        labels = [option["label"] for option in options]
        raise Refusal(f"The field {label} has no choice {truncate(text.strip(), 60)}. {hint(text, labels)}")
    return value
