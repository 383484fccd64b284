"""Who may come into a fight: the switch `joining`, requests that wait for the DN, and members who are kept out.

`roster` and `seats` do the seating itself. A fighter that the DN assigns, or reserves for a name, needs no admission.
"""

import json
from collections.abc import Callable
from dataclasses import replace

from bot.rules.api import AnyFight
from bot.rules.commands import Admit, Claim, Decline, Join, Withdraw
from bot.rules.common import events, roster, seats
from bot.rules.common.sheet_review import describe_irregularities, values_changed_by_switches
from bot.rules.context import AnyContext
from bot.rules.models import Library, dump_model
from bot.rules.refusal import Refusal
from bot.rules.state import MAX_JOIN_REQUESTS, Fighter, JoinRequest


def find_request(fight: AnyFight, user: int) -> JoinRequest | None:
    """Return the member's request to join, if they have one waiting."""
    return next((request for request in fight.join_requests if request.user == user), None)


def members_outside(fight: AnyFight) -> set[int]:
    """Return the members who ask to join the fight, or are kept out of it."""
    return {*fight.kept_out, *(request.user for request in fight.join_requests)}


def forget_member(fight: AnyFight, user: int) -> None:
    """Drop a member's request to join, and stop keeping them out. This changes `fight` in place."""
    fight.join_requests = tuple(request for request in fight.join_requests if request.user != user)
    fight.let_back(user)


def require_can_join(fight: AnyFight, user: int) -> None:
    """Refuse a member who may neither join the fight nor ask to, whichever fighter they would play."""
    if user == fight.dn:
        return
    if user in fight.kept_out:
        raise Refusal(f"The DN is keeping you out of this {fight.noun}. They can let you in with /dn admit.")
    if fight.options["joining"] == "closed":
        raise Refusal(
            f"The DN has closed this {fight.noun} to joining. Ask them to open it: "
            "/encounter options name:joining value:open."
        )
    if fight.options["joining"] == "approve" and (request := find_request(fight, user)):
        raise Refusal(f"You have asked to join as {request.name} already. Wait for the DN, or /leave to withdraw.")


# What a member does


def join(ctx: AnyContext, command: Join) -> None:
    """Bring a member's character in, or ask the DN to, and point out whatever might surprise either of them."""
    user = ctx.seat.user
    require_can_join(ctx.fight, user)
    if _needs_approval(ctx):
        fighter = _rehearse(ctx, lambda trial: roster.join(trial, command, user))
        sheet_json = json.dumps(dump_model(command.sheet, Library()))
        request = JoinRequest(user, fighter.name, command.character, sheet_json, command.wear, command.at)
        _ask(ctx, replace(request, belongings=command.belongings, to_party=fighter.in_party))
    else:
        forget_member(ctx.fight, user)
        fighter = roster.join(ctx, command, user)
    irregularities = describe_irregularities(ctx.system, fighter.sheet, ctx.library, fighter.belongings)
    if irregularities and not ctx.by_dn:
        ctx.emit(events.SheetQueried(name=fighter.name, irregularities=irregularities))
    if command.usual_options and (change := values_changed_by_switches(ctx, fighter, command.usual_options)):
        ctx.emit(change)
    came_down = not fighter.life and not fighter.taken
    if came_down and roster.can_rejoin_afresh(ctx.fight, fighter):
        ctx.emit(events.CameDown(name=fighter.name))


def claim(ctx: AnyContext, command: Claim) -> None:
    """Give a member a free fighter of the Party, or ask the DN to."""
    user = ctx.seat.user
    require_can_join(ctx.fight, user)
    if _needs_approval(ctx):
        fighter = _rehearse(ctx, lambda trial: seats.claim(trial, command, user))
        _ask(ctx, JoinRequest(user, fighter.name))
    else:
        forget_member(ctx.fight, user)
        seats.claim(ctx, command, user)


def withdraw(ctx: AnyContext, command: Withdraw) -> None:
    """Take back the member's request to join."""
    user = ctx.seat.user
    if find_request(ctx.fight, user) is None:
        raise Refusal("You have no request to join that is waiting. /join makes one.")
    forget_member(ctx.fight, user)
    ctx.emit(events.Withdrew(user=user))


def _needs_approval(ctx: AnyContext) -> bool:
    return ctx.fight.options["joining"] == "approve" and not ctx.by_dn


def _rehearse(ctx: AnyContext, seat_member: Callable[[AnyContext], Fighter]) -> Fighter:
    """Seat the member in a draft that is thrown away, so that a mistake is refused to them and not to the DN."""
    return seat_member(replace(ctx, fight=ctx.fight.draft(), events=[]))


def _ask(ctx: AnyContext, request: JoinRequest) -> None:
    fight = ctx.fight
    if len(fight.join_requests) >= MAX_JOIN_REQUESTS:
        raise Refusal(f"{MAX_JOIN_REQUESTS} members are waiting to join already. Ask again when the DN has answered.")
    fight.join_requests = (*fight.join_requests, request)
    ctx.emit(events.JoinAsked(user=request.user, name=request.name))


# What the DN does


def admit(ctx: AnyContext, command: Admit) -> None:
    """Seat a member who has asked to join, or let one back who is kept out."""
    fight = ctx.fight
    waiting = {request.user for request in fight.join_requests}
    user = command.member or _only_member(waiting or set(fight.kept_out), "is waiting to join, or is kept out")
    request = _require_same_request(fight, user, command.request)
    if request is None and user not in fight.kept_out:
        raise Refusal("That member has not asked to join, and is not kept out. /dn assign gives them a fighter.")
    forget_member(fight, user)
    if request is None:
        ctx.emit(events.LetBack(user=user))
        return
    ctx.emit(events.Admitted(user=user))
    if request.character:
        _bring_character(ctx, request)
    elif request.name in seats.claimable(fight):
        seats.claim(ctx, Claim(name=request.name), user)
    else:
        raise Refusal(f"{request.name} is not free any more. Decline the request, so that they can choose again.")


def preview(ctx: AnyContext, user: int) -> Fighter:
    """Return the fighter that a member asks to play, or else the last that they brought. Pass a draft of the fight."""
    request = find_request(ctx.fight, user)
    if request and request.character:
        _bring_character(ctx, request)
    fighters: dict[str, Fighter] = ctx.fight.fighters
    if request and not request.character and request.name in fighters:
        return fighters[request.name]
    own = [fighter for fighter in fighters.values() if user in (fighter.owner, fighter.player)]
    if not own:
        raise Refusal("That member has no fighter here, and no request waiting. /dn panel lists those that are.")
    return own[-1]


def _bring_character(ctx: AnyContext, request: JoinRequest) -> None:
    """Seat a character as it was when its owner asked. If the place that they named will not do, it gets another."""
    sheets = ctx.system.sheets
    sheet = sheets.parse(json.loads(request.sheet), sheets.starter)
    command = Join(sheet=sheet, character=request.character, wear=request.wear, at=request.at)
    command = replace(command, belongings=request.belongings, to_party=request.to_party)
    if ctx.attempt(lambda: roster.join(ctx, command, request.user)):
        roster.join(ctx, replace(command, at=""), request.user)


def decline(ctx: AnyContext, command: Decline) -> None:
    """Turn down a request to join. The member may ask again, unless they are kept out, which takes no request."""
    fight = ctx.fight
    user = command.member or _only_member({request.user for request in fight.join_requests}, "is waiting to join")
    # A member must not escape being kept out by withdrawing their request.
    request = _require_same_request(fight, user, "" if command.keep_out else command.request)
    if user == fight.dn and command.keep_out:
        raise Refusal("You are the DN, and cannot be kept out. Name someone else.")
    if request is None and not command.keep_out:
        raise Refusal("That member has not asked to join. Add keep_out:true to keep them out all the same.")
    if request:
        forget_member(fight, user)
        ctx.emit(events.Declined(user=user))
    if command.keep_out and user not in fight.kept_out:
        fight.keep_out(user)
        ctx.emit(events.KeptOut(user=user))


def _only_member(members: set[int], situation: str) -> int:
    """Return the member whom the DN means by naming nobody. `situation` ends a sentence that begins with "Nobody"."""
    if not members:
        raise Refusal(f"Nobody {situation}. Members ask with /join, while the switch joining is approve.")
    if len(members) > 1:
        raise Refusal(
            f"That could mean any of {len(members)} members. Say which with the option member, or use /dn panel."
        )
    return next(iter(members))


def _require_same_request(fight: AnyFight, user: int, key: str) -> JoinRequest | None:
    """Return the member's request, if any. Where a `key` is given, refuse unless it is that very request."""
    request = find_request(fight, user)
    if key and (request is None or request.key != key):
        raise Refusal("That request has been answered or withdrawn. /dn panel lists those that are waiting.")
    return request
