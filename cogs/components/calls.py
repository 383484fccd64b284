"""Handles the buttons under a called check. The publisher edits its message, as it does the board."""

from bot.chat import call_message
from bot.chat.ids import calls as ids
from bot.rules.calls.commands import AnswerCall
from bot.rules.calls.waiting import find_call
from bot.rules.commands import Command
from bot.rules.refusal import Refusal
from bot.service import permissions
from bot.service.steps import Encounter
from cogs.routing import Tap, on_tap


@on_tap(ids.RollCall)
async def roll(tap: Tap[ids.RollCall]) -> None:
    def answer(encounter: Encounter) -> Command:
        tap.require_same_fight(encounter)
        return AnswerCall(key=tap.id.call, for_everyone=tap.id.for_everyone)

    await tap.encounter()
    await tap.ctx.act(answer)


@on_tap(ids.CallResults)
async def show_results(tap: Tap[ids.CallResults]) -> None:
    encounter = await tap.encounter()
    permissions.require_can_see_secret_check(tap.ctx.caller, encounter.fight)
    call = find_call(encounter.fight, tap.id.call)
    if call is None:
        raise Refusal(
            "That check is too old, or was taken back. /party journal and /encounter export have the results."
        )
    await tap.ctx.send_note(call_message.results_post(encounter, call))
