"""Exporting a draft as a scenario that a person can edit."""

from dataclasses import dataclass
from functools import partial

from bot.files import documents, saved, tidy_toml
from bot.rules import codec, scenario
from bot.rules.models import Library
from bot.rules.refusal import Refusal
from bot.rules.scenario_writing import list_losses, write_scenario
from bot.rules.systems import system_of
from bot.service import Service, states
from bot.service.caller import Caller
from bot.service.starting import MAX_SAVED_FIGHT_BYTES
from bot.service.steps import Encounter

SCENARIO_NAME = "scenario.toml"
_TOO_HEAVY = "This draft is more than I can write out. Remove some fighters."


@dataclass(frozen=True)
class DraftExport:
    """A draft's scenario, and what came of reading that back."""

    scenario: bytes
    refusal: str = ""  # Why the scenario cannot be started as it is, such as that a room cannot be reached yet.
    losses: tuple[str, ...] = ()  # The fighters and loot that it does not hold exactly.
    saved_draft: bytes | None = None  # The draft's own state, if the scenario falls short and this is not too large.


async def export_draft(service: Service, caller: Caller, draft: Encounter) -> DraftExport:
    """Return the files of a draft that `Drafts.require` gave for this caller."""
    library = await service.libraries.for_dn(caller, draft)
    state = await states.dump(draft.fight)
    job = partial(write_files, draft.fight.rules, state, library)
    return await service.workers.run_bounded(caller.guild, job, size=len(state), too_heavy=_TOO_HEAVY)


def write_files(rules: str, state: bytes, library: Library) -> DraftExport:
    """Write a draft's scenario, and read it back as `/encounter start` would. This runs in a worker."""
    fight = codec.load(rules, codec.FORMAT, state)
    content = tidy_toml.write(write_scenario(fight, library))
    refusal = ""
    losses: list[str] = []
    try:
        document = documents.read_document(SCENARIO_NAME, content)
        read_back = scenario.build(system_of(fight), document, fight.dn, library, under=fight.options, over={})
        losses = list_losses(fight, read_back)
    except Refusal as error:
        refusal = error.message
    if not (refusal or losses):
        return DraftExport(content)
    saved_draft = saved.write_fight(fight)
    return DraftExport(
        content, refusal, tuple(losses), saved_draft if len(saved_draft) <= MAX_SAVED_FIGHT_BYTES else None
    )
