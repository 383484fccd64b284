"""Makes up scenarios and commands at random, for any rule system."""

from dataclasses import fields, replace

from bot.rules import commands as c
from bot.rules import items, prompt, scenario
from bot.rules.api import TACTICS
from bot.rules.common import overrides
from bot.rules.giving.commands import GiveItem, HandOver, TakeItem
from bot.rules.grid.hexes import DIRECTIONS, hex_at, label
from bot.rules.state import REFEREE, Plan, Seat
from tests.rules.rig import ANA, BO, DN

# A member who has no part in the fight.
STRANGER = Seat(9, "stranger")
# What a command's fields are spoilt with.
JUNK_TEXT = (
    "", " ", "x", "me", "nearest", "away", "foes", "all", "hidden", "n", "n n se", "**", "{0}", "<@1>", "\u200b",
    "0", "-1", "999999999999", "2d6", "1/0", "behind", "next to", "é" * 200, "a,b", "[", "none",
)  # fmt: skip
JUNK_NUMBERS = (0, 0, 0, 1, 2, -1, -7, 30, 10**6, -(10**6))


def random_options(system, rng, everything):
    """Set about half of the switches at random. With `everything`, also turn on all of the system's own."""
    options = {switch.name: rng.choice(switch.values) for switch in system.switches if rng.random() < 0.5}
    if everything:
        options |= {switch.name: True for switch in system.own_switches if isinstance(switch.default, bool)}
        options |= system.presets.get("advanced", {})
    return options


def random_moment_gear(system, rng):
    """Return gear for a Moment character, since the ready-made ones leave most of the library unused."""
    library = system.sheets.starter

    def up_to(count, shelf):
        return rng.sample(library.names(shelf), rng.randint(0, count))

    return {
        "weapons": up_to(2, "weapon") + rng.choice(([], [], ["windlass crossbow"], ["siege crossbow"])),
        "spells": up_to(2, "spell"),
        "wands": up_to(1, "wand"),
        "potions": up_to(2, "potion"),
        "armor": rng.choice(library.names("armor")),
        "shield": rng.choice(library.names("shield")),
        "allow_gear": True,
        "persuasion": rng.choice((11, 16)),
    }


def random_powers(system, rng):
    """Return several attacks, regeneration, and a spell and a weapon that may each have a radius and leave harm."""
    leaves = {
        "condition": rng.choice(("burning", "poisoned")),
        "condition_damage": "1d2",
        "duration": rng.randint(0, 2),
    }
    spell = {"name": "Surge", "range": rng.choice((0, 3, 8)), "radius": rng.randint(1, 3)}
    weapon = {"name": "spray", "radius": rng.randint(0, 2), "range": rng.choice((0, 4)), **leaves}
    powers = {"attacks": rng.randint(1, 3), "regeneration": rng.randint(0, 2)}
    if system.key == "moment":
        effect = rng.choice(("damage", "healing", "condition"))
        spell |= {"effect": effect, "dice": "1d6", "stat": "dar", "amount": -1, **leaves}
        return powers | {"spells": [spell], "special": [weapon | {"damage": "1d6"}]}
    spell |= {"cost": 10, "stat": "defense", "amount": -1} | rng.choice(({"damage": 12}, {"healing": "1d6"}, leaves))
    weapon |= {"damage": 2, "kind": "thrown" if weapon["range"] else "melee"}
    return powers | {"spells": [spell], "weapons": ["sword", weapon], "wield": rng.sample(["sword", "spray"], 2)}


def random_scenario(system, rng, everything=False, hidden_chance=0.15):
    """Return a scenario with one to three fighters a side, on a small map with terrain.

    The first fighter of each side is never hidden. `everything` is as for `random_options`.
    """
    columns = rng.randint(5, 14)
    rows = rng.randint(4, 10)
    free_hexes = [label(hex_at(column, row)) for column in range(columns) for row in range(rows)]
    rng.shuffle(free_hexes)
    map_table = {"size": f"{columns}x{rows}"}
    for kind in ("walls", "low", "high"):
        count = rng.randint(0, len(free_hexes) // 9)
        map_table[kind] = [free_hexes.pop() for _ in range(count)]
    entries = []
    for side, character_chance in (("party", 0.8), ("foe", 0.25)):
        for index in range(rng.randint(1, 3)):
            shelf = "character" if rng.random() < character_chance else "monster"
            entry = {
                shelf: rng.choice(system.sheets.starter.names(shelf)),
                "side": side,
                "at": free_hexes.pop(),
                "facing": rng.choice(DIRECTIONS),
                "hidden": index > 0 and rng.random() < hidden_chance,
            }
            if system.key == "moment" and shelf == "character" and rng.random() < 0.5:
                entry |= random_moment_gear(system, rng)
            if system.key in ("moment", "drn") and shelf == "monster" and rng.random() < 0.4:
                entry |= random_powers(system, rng)
            if side == "party":
                entry["player"] = rng.choice(("ana", "bo", ""))
            entries.append(entry)
    return {"map": map_table, "options": random_options(system, rng, everything), "fighter": entries}


def build_fight(system, data):
    """Build a scenario's fight, and give Ana and Bo their fighters. It has not begun."""
    fight = scenario.build(system, data, DN.user, system.sheets.starter, under={}, over={})
    for seat in (ANA, BO):
        fight = scenario.claim_reserved(fight, seat)
    return fight


def seat_of(fight, fighter):
    """Return the seat of the member who decides for this fighter."""
    return {ANA.user: ANA, BO.user: BO}.get(fight.controller(fighter), DN)


def restart_command(fight):
    """Return the DN's command that gets a fight moving when it awaits nobody."""
    if fight.paused:
        return c.Resume()
    return c.Next() if fight.round else c.Begin()


class Chooser:
    """Makes up commands. Unless it is `all_seeing`, it neither looks at the hidden nor hides anyone."""

    def __init__(self, system, rng, all_seeing=True):
        self.system = system
        self.rng = rng
        self.all_seeing = all_seeing
        self.library = system.sheets.starter

    def offered_command(self, fight, fighter):
        """Return a command that the fighter is offered, or `Done`, and with it all the offers. Attacks are favoured."""
        offers = prompt.offers(fight, fighter, fight.controller(fighter), self.library)
        for group in ("strike", "spell", "move"):
            commands = [offer.command for offer in offers if offer.group == group]
            if commands and self.rng.random() < 0.75:
                return self.rng.choice(commands), offers
        return self.rng.choice([*(offer.command for offer in offers), c.Done(actor=fighter.name)]), offers

    def other_command(self, fight):
        """Return a command that is not taken from the offers, and so may well be refused, with its seat."""
        fighter = self.rng.choice(self._fighters(fight))
        kind = self.rng.choice(("player", "player", "dn", "roster", "spoilt", "items"))
        if kind == "items":
            return self._item_command(fight, fighter)
        if kind == "player":
            return self._player_command(fight, fighter), seat_of(fight, fighter)
        if kind == "dn":
            return self._dn_command(fight, fighter), DN
        if kind == "roster":
            return self._roster_command(fight, fighter)
        return self._spoilt_command(fight, fighter)

    def _fighters(self, fight):
        return list(fight.fighters.values()) if self.all_seeing else fight.in_sight()

    def _place(self, fight):
        if fight.options["map"]:
            return label(self.rng.choice(fight.field.all_hexes()))
        return self.rng.choice(("near", "far", "engaged"))

    def _player_command(self, fight, fighter):
        """Return something that a player might type for this fighter."""
        rng = self.rng
        actor = fighter.name

        def target():
            return rng.choice([*(other.name for other in self._fighters(fight)), "nearest"])

        def suggested(option):
            return rng.choice(["", *self.system.choices.suggestions(fight, fighter, option, self.library)])

        def maybe(value):
            """Return the value now and then, and otherwise the empty value of its type, which leaves the option out."""
            return value if rng.random() < 0.3 else type(value)()

        goal = rng.choice((target(), self._place(fight), "away", f"behind {target()}", rng.choice(DIRECTIONS)))
        plan = Plan(
            move=maybe(goal),
            strike=rng.choice((target(), "nearest", "")),
            option=maybe(suggested("option")),
            cast=maybe(suggested("spell")),
            otherwise=maybe(suggested("action")),
            standing=maybe(True),
        )
        commands = [
            c.Move(
                actor=actor,
                to=goal,
                pace=maybe(suggested("pace")),
                stance=maybe(suggested("stance")),
                more=maybe(True),
                face=maybe(rng.choice((*DIRECTIONS, target()))),
            ),
            c.Strike(
                actor=actor,
                target=target(),
                weapon=maybe(suggested("weapon")),
                option=maybe(suggested("option")),
                advance=maybe(True),
                second_target=maybe(maybe(target())),
                push=maybe(maybe(rng.choice(DIRECTIONS))),
            ),
            c.Cast(actor=actor, spell=suggested("spell"), target=maybe(target())),
            c.Manage(
                actor=actor,
                action=suggested("action"),
                target=maybe(target()),
                item=maybe(suggested("item")),
                check=maybe(rng.choice(self.system.sheets.check_names(fighter))),
            ),
            c.Cast(actor=actor, spell=suggested("spell"), target=self._place(fight)),
            c.Strike(actor=actor, weapon=maybe(suggested("weapon")), target=self._place(fight)),
            c.Manage(actor=actor, action=rng.choice(("swap", "draw", "stow")), item=suggested("item")),
            c.Defend(actor=actor, against=maybe(target())),
            c.Parley(actor=actor, say="Hold!", fast_talk=maybe(True)),
            c.Done(actor=actor, until=rng.choice(self.system.turns.spans)),
            c.SetPlan(actor=actor, plan=plan),
            c.SetPlan(actor=actor, plan=plan, say="For the road!"),
            c.SetPlan(actor=actor, plan=None),
        ]
        return rng.choice(commands)

    def _dn_command(self, fight, fighter):
        """Return something that the DN might type, mostly about this fighter."""
        rng, system = self.rng, self.system
        target = fighter.name
        switch = rng.choice(system.switches)
        stat = rng.choice(overrides.settable_stats(system.sheets.fighter_stats, list(system.sheets.keys.values())))
        monster = {"monster": rng.choice(self.library.names("monster")), "side": rng.choice(("party", "foe"))}
        commands = []
        if self.all_seeing:
            commands += [c.Hide(target=target), c.Reveal(target=target), c.Add(entry={**monster, "hidden": True})]
        commands += [
            c.Add(entry=monster),
            c.Remove(target=target),
            c.Place(target=target, at=self._place(fight)),
            c.Damage(target=target, amount="1d6"),
            c.Damage(target=f"{rng.choice((target, self._place(fight)))}+2", amount="1d4", reason="falling rocks"),
            c.SetCondition(target=target, condition="poisoned", rounds=rng.randint(0, 2), damage="1d4"),
            c.Heal(target=rng.choice((target, "everyone")), amount="2d6"),
            c.SetValue(target=target, stat=stat, value=rng.choice(("1", "8", "14", "party", "foe"))),
            c.SetCondition(target=target, condition=rng.choice(system.conditions), rounds=rng.randint(0, 2)),
            c.SetCondition(target=target, condition=rng.choice(system.conditions), remove=True),
            c.SetModifier(
                target=target,
                name="Charm",
                stat=rng.choice(system.sheets.modifier_stats),
                amount=rng.randint(-9, 9),
                rounds=rng.randint(0, 2),
            ),
            c.Terrain(
                kind=rng.choice(("wall", "low", "high", "clear", "water", "rapids", "bridge", "tent")),
                hexes=self._place(fight),
            ),
            c.SetOptions(values={switch.name: rng.choice(switch.values)}),
            c.Auto(
                target=rng.choice((target, "foes")), tactic=rng.choice((*TACTICS, "", "off")), once=rng.random() < 0.5
            ),
            c.AttackOrder(target=rng.choice(("foes", "party")), victim=target),
            c.SetMap(size=f"{rng.randint(4, 16)}x{rng.randint(4, 12)}", theme=rng.choice(("", "town"))),
            c.Assign(target=target, to=rng.choice((ANA.user, BO.user, None))),
            c.Morale(target=target),
            c.Ambush(target=target),
            c.AnswerParley(answer=rng.choice(("accept", "refuse", "end"))),
            c.AnswerParley(answer="accept", target=target, modifier=rng.randint(0, 1)),
            c.Next(),
            c.Next(to=rng.choice(("", *system.turns.skip_targets))),
            c.Pause(),
        ]
        return rng.choice(commands)

    def _item_command(self, fight, fighter):
        """Return a command by which the fighter gets, loses, uses or puts on something, with its seat."""
        rng = self.rng
        actor, seat = fighter.name, seat_of(fight, fighter)
        shelf = rng.choice(list(items.SLOTS))
        new = rng.choice([*self.library.names(shelf), "40 gold", "a rope", rng.choice(JUNK_TEXT)])
        goods = (*fighter.belongings.items * 3, *items.left_on_sheet(fighter, items.SLOTS))
        owned = rng.choice([*(item.name for item in goods), rng.choice(JUNK_TEXT)])
        count = rng.choice((None, None, None, 2, rng.choice(JUNK_NUMBERS)))
        target = rng.choice(self._fighters(fight)).name
        choices = [
            (GiveItem(target=actor, item=new, count=count), DN),
            (GiveItem(target=rng.choice(("party", "everyone", "stash")), item=new), DN),
            (TakeItem(target=actor, item=owned, count=count), DN),
            (HandOver(actor=actor, target=target, item=owned, count=count), seat),
            (c.Manage(actor=actor, action=rng.choice(("use", "use", "drop", "draw")), item=owned), seat),
        ]
        return rng.choice(choices)

    def _roster_command(self, fight, fighter):
        """Return a command by which someone joins, leaves, is away or runs out of time, with its seat."""
        rng = self.rng
        seat = rng.choice((ANA, BO))
        name = rng.choice(self.library.names("character"))
        choices = [
            (c.Join(sheet=self.library.get("character", name), character=f"{seat.name}:{name}"), seat),
            (c.Leave(actor=fighter.name, how=rng.choice(("", "flee", "surrender"))), seat_of(fight, fighter)),
            (c.Claim(), seat),
            (c.Away(away=rng.random() < 0.4), seat),
            (c.Timeout(), REFEREE),
            (c.Timeout(), REFEREE),
        ]
        return rng.choice(choices)

    def _spoilt_command(self, fight, fighter):
        """Return a likely command with junk in one or two of its fields, and the seat of anyone at all."""
        rng = self.rng
        make_command = rng.choice((self._player_command, self._player_command, self._dn_command))
        command = make_command(fight, fighter)
        spoilable = [field.name for field in fields(command) if type(getattr(command, field.name)) in (str, int)]
        count = min(len(spoilable), rng.randint(1, 2))
        for name in rng.sample(spoilable, count):
            # Discord supplies a member's id, so that is never junk.
            if isinstance(command, c.Assign) and name == "to":
                continue
            junk = JUNK_TEXT if isinstance(getattr(command, name), str) else JUNK_NUMBERS
            command = replace(command, **{name: rng.choice(junk)})
        return command, rng.choice((DN, DN, seat_of(fight, fighter), STRANGER))
