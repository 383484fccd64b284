"""Reads what a script's `submit` line puts in the fields of a form."""

from bot.practice.form_choices import is_text_box
from bot.practice.messages import Modal
from bot.practice.sim import Json
from bot.practice.syntax import option_name, replace_labels, split_options
from bot.rules.refusal import Refusal
from bot.rules.text import truncate


def parse_answers(form: Modal, text: str) -> dict[str, str]:
    """Return the answers in `label:value label:value`, by the labels of the form's fields.

    Text with no label goes in the first field that is not named. The field of a form that has only one may also be
    called `text`. Whatever Discord's client would not send is refused.
    """
    fields = form.fields
    labels_by_name = {option_name(label): label for label in fields}
    if len(fields) == 1:
        (only_label,) = fields
        labels_by_name["text"] = only_label
    leading_text, typed = split_options(replace_labels(text, fields), f"The form {form.title}", labels_by_name)
    answers = {labels_by_name[name]: value for name, value in typed.items()}
    if len(answers) < len(typed):
        raise Refusal(f"The form {form.title} has only one field. Give it once.")
    if leading_text:
        unanswered = [label for label in fields if label not in answers]
        if not unanswered:
            raise Refusal(f"The form {form.title} has no field left for {truncate(leading_text, 60)}. Use quotes.")
        answers[unanswered[0]] = leading_text
    for label, field in fields.items():
        if is_text_box(field):
            _validate_answer(label, field, answers.get(label, field.get("value") or ""))
    return answers


def _validate_answer(label: str, field: Json, answer: str) -> None:
    if not answer:
        if field.get("required", True):
            raise Refusal(f'The field {label} needs an answer. Write it like this: submit {option_name(label)}:"…"')
        return
    if len(answer) < field.get("min_length", 0):
        raise Refusal(f"The field {label} takes at least {field['min_length']} characters, not {len(answer)}.")
    if len(answer) > field.get("max_length", len(answer)):
        raise Refusal(f"The field {label} takes at most {field['max_length']} characters, not {len(answer)}.")
