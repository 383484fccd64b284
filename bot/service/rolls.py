"""Macros and secret rolls."""

from bot.rules import names
from bot.rules.dice import check_macro
from bot.rules.refusal import Refusal
from bot.rules.text import clean_line
from bot.service.caller import Caller, Clock
from bot.store import members as store
from bot.store.database import Database, Sql
from bot.store.encounters import DuplicateAction
from bot.store.members import SecretRoll

MAX_MACROS = 100
MODES = ("me", "dn", "blind")


class Rolls:
    def __init__(self, db: Database, clock: Clock) -> None:
        self._db = db
        self._clock = clock

    async def macros(self, user: int) -> dict[str, str]:
        return await self._db.read(store.macros, user)

    async def save_macro(self, user: int, name: str, dice: str) -> str:
        def work(sql: Sql) -> str:
            had = store.macros(sql, user)
            if old := next((known for known in had if known.casefold() == name.strip().casefold()), None):
                store.delete_macro(sql, user, old)
                del had[old]
            if len(had) >= MAX_MACROS:
                raise Refusal(f"You have {MAX_MACROS} macros, which is the limit. Delete one first.")
            stored = check_macro(name, clean_line(dice), had)
            store.put_macro(sql, user, stored, clean_line(dice))
            return stored

        return await self._db.run(work)

    async def delete_macro(self, user: int, name: str) -> tuple[str, str]:
        had = await self.macros(user)
        name = names.resolve(name, had, "macro of yours", whole=True)
        await self._db.run(store.delete_macro, user, name)
        return name, had[name]

    async def keep_secret(self, caller: Caller, mode: str, text: str, dn: int) -> SecretRoll:
        roll = SecretRoll(caller.interaction, caller.guild, caller.channel, caller.user, mode, text, self._clock(), dn)
        if not await self._db.run(store.put_secret, roll):
            raise DuplicateAction
        return roll

    async def read_secret(self, caller: Caller, roll: int, *, is_dn: bool, revealing: bool) -> SecretRoll:
        found = await self._db.read(store.secret, roll, caller.channel)
        if found is None:
            raise Refusal("That roll is no longer kept: secret rolls last 30 days at most. Roll it again.")
        mine = found.user == caller.user
        # Becoming the DN later does not open one's own blind roll.
        is_dn = caller.user == found.dn or (is_dn and not mine)
        if not {"me": mine, "dn": mine or is_dn, "blind": is_dn}[found.mode]:
            who = {"me": "whoever rolled it", "dn": "whoever rolled it and the DN", "blind": "the DN"}[found.mode]
            raise Refusal(f"That roll is for {who} alone. Ask them to reveal it.")
        if revealing and not await self._db.run(store.reveal_secret, roll):
            raise Refusal("That roll has been revealed already.")
        return found
