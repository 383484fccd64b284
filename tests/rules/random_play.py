"""Random legal play in any rule system. Every step is checked against what must always hold."""

import pickle
import random
import re
from collections import Counter
from dataclasses import fields, replace

from bot.chat.markup import to_markdown
from bot.rules import codec, prompt, scenario, view, visibility
from bot.rules import commands as c
from bot.rules.api import TACTICS
from bot.rules.common import actors, overrides
from bot.rules.engine import apply
from bot.rules.grid.hexes import DIRECTIONS, hex_at, label
from bot.rules.refusal import Refusal
from bot.rules.state import REFEREE, Plan, Seat
from tests.rules.rig import ANA, BO, DN

STRANGER = Seat(9, "stranger")
NAMES_A_HEX = re.compile(r"\b[Hh]ex(es)?\b|\b[A-Z]{1,2}\d{1,2}\b")
JUNK = (
    "", " ", "x", "me", "nearest", "away", "foes", "all", "hidden", "n", "n n se", "**", "{0}", "<@1>", "\u200b",
    "0", "-1", "999999999999", "2d6", "1/0", "behind", "next to", "é" * 200, "a,b", "[", "none",
)  # fmt: skip
NUMBERS = (0, 0, 0, 1, 2, -1, -7, 30, 10**6, -(10**6))


def random_options(system, rng, everything):
    """Every advanced switch on, or each switch at random."""
    options = {s.name: rng.choice(s.values) for s in system.switches if rng.random() < 0.5}
    if everything:
        options |= {s.name: True for s in system.own_switches if isinstance(s.default, bool)}
        options |= system.presets.get("advanced", {})
    return options


def random_kit(system, rng):
    """The ready-made characters leave most of Moment's gear unused."""

    def some(shelf, most):
        return rng.sample(system.sheets.starter.names(shelf), rng.randint(0, most))

    weapons = some("weapon", 2) + rng.choice(([], [], ["windlass crossbow"], ["siege crossbow"]))
    kit = {"weapons": weapons, "spells": some("spell", 2), "wands": some("wand", 1), "potions": some("potion", 2)}
    worn = {shelf: rng.choice(system.sheets.starter.names(shelf)) for shelf in ("armor", "shield")}
    return kit | worn | {"allow_gear": True, "persuasion": rng.choice((11, 16))}


def random_scenario(system, rng, everything=False, hiding=0.15):
    columns, rows = rng.randint(5, 14), rng.randint(4, 10)
    free = [label(hex_at(column, row)) for column in range(columns) for row in range(rows)]
    rng.shuffle(free)
    ground = {kind: [free.pop() for _ in range(rng.randint(0, len(free) // 9))] for kind in ("walls", "low", "high")}
    fighters = []
    for side in ("party", "foe"):
        for number in range(rng.randint(1, 3)):
            shelf = "character" if rng.random() < (0.8 if side == "party" else 0.25) else "monster"
            entry = {shelf: rng.choice(system.sheets.starter.names(shelf)), "side": side, "at": free.pop()}
            entry["facing"] = rng.choice(DIRECTIONS)
            entry["hidden"] = number > 0 and rng.random() < hiding
            if system.key == "moment" and shelf == "character" and rng.random() < 0.5:
                entry |= random_kit(system, rng)
            if side == "party":
                entry["player"] = rng.choice(("ana", "bo", ""))
            fighters.append(entry)
    options = random_options(system, rng, everything)
    return {"map": {"size": f"{columns}x{rows}", **ground}, "options": options, "fighter": fighters}


def start(system, data):
    fight = scenario.build(system, data, DN.user, system.sheets.starter, {}, {})
    return scenario.claim_reserved(scenario.claim_reserved(fight, ANA), BO)


class Chooser:
    """Makes up commands. It looks only at `fight.in_sight()` unless it is `all_seeing`."""

    def __init__(self, system, rng, all_seeing=True):
        self.system, self.rng, self.all_seeing = system, rng, all_seeing
        self.library = system.sheets.starter

    def fighters(self, fight):
        return list(fight.fighters.values()) if self.all_seeing else fight.in_sight()

    def place(self, fight):
        if fight.options["map"]:
            return label(self.rng.choice(fight.field.all_hexes()))
        return self.rng.choice(("near", "far", "engaged"))

    def words(self, fight, fighter, kind):
        return self.rng.choice(["", *self.system.choices.suggestions(fight, fighter, kind, self.library)])

    def seat(self, fight, fighter):
        return {ANA.user: ANA, BO.user: BO}.get(fight.controller(fighter), DN)

    def offer(self, fight, fighter):
        """One of the offers, mostly an attack where there is one, or else Done."""
        offers = prompt.offers(fight, fighter, fight.controller(fighter), self.library)
        groups = {offer.group for offer in offers}
        wanted = next((g for g in ("strike", "spell", "move") if g in groups and self.rng.random() < 0.75), None)
        commands = [offer.command for offer in offers if wanted in (None, offer.group)]
        return self.rng.choice(commands + [c.Done(actor=fighter.name)] * (wanted is None)), offers

    def typed(self, fight, fighter):
        """What a player might type for this fighter, which may well be refused."""
        rng, me = self.rng, fighter.name

        def name():
            return rng.choice([f.name for f in self.fighters(fight)] + ["nearest"])

        def maybe(value):
            return value if rng.random() < 0.3 else type(value)()

        def words(kind):
            return maybe(self.words(fight, fighter, kind))

        to = rng.choice((name(), self.place(fight), "away", f"behind {name()}", rng.choice(DIRECTIONS)))
        plan = Plan(move=maybe(to), strike=rng.choice((name(), "nearest", "")), option=words("option"),
                    cast=words("spell"), otherwise=words("action"), standing=maybe(True))  # fmt: skip
        return rng.choice((
            c.Move(actor=me, to=to, pace=words("pace"), stance=words("stance"), more=maybe(True),
                   face=maybe(rng.choice((*DIRECTIONS, name())))),
            c.Strike(actor=me, target=name(), weapon=words("weapon"), option=words("option"), advance=maybe(True),
                     second_target=maybe(maybe(name())), push=maybe(maybe(rng.choice(DIRECTIONS)))),
            c.Cast(actor=me, spell=self.words(fight, fighter, "spell"), target=maybe(name())),
            c.Manage(actor=me, action=self.words(fight, fighter, "action"), target=maybe(name()), item=words("item"),
                     check=maybe(rng.choice(self.system.sheets.check_names(fighter)))),
            c.Manage(actor=me, action=rng.choice(("swap", "draw", "stow")), item=self.words(fight, fighter, "item")),
            c.Defend(actor=me, against=maybe(name())),
            c.Parley(actor=me, say="Hold!", fast_talk=maybe(True)),
            c.Done(actor=me, until=rng.choice(self.system.turns.spans)),
            c.SetPlan(actor=me, plan=plan),
            c.SetPlan(actor=me, plan=plan, say="For the road!"),
            c.SetPlan(actor=me, plan=None),
        ))  # fmt: skip

    def direction(self, fight, fighter):
        rng, system, who = self.rng, self.system, fighter.name
        switch = rng.choice(system.switches)
        stat = rng.choice(overrides.settable_stats(system.sheets.fighter_stats, list(system.sheets.keys.values())))
        monster = {"monster": rng.choice(self.library.names("monster")), "side": rng.choice(("party", "foe"))}
        secrets = (c.Hide(target=who), c.Reveal(target=who), c.Add(entry={**monster, "hidden": True}))
        return rng.choice((
            *(secrets if self.all_seeing else ()),
            c.Add(entry=monster), c.Remove(target=who), c.Place(target=who, at=self.place(fight)),
            c.Damage(target=who, amount="1d6"), c.Heal(target=rng.choice((who, "everyone")), amount="2d6"),
            c.SetValue(target=who, stat=stat, value=rng.choice(("1", "8", "14", "party", "foe"))),
            c.SetCondition(target=who, condition=rng.choice(system.conditions), rounds=rng.randint(0, 2)),
            c.SetCondition(target=who, condition=rng.choice(system.conditions), remove=True),
            c.SetModifier(target=who, name="Charm", stat=rng.choice(system.sheets.modifier_stats),
                          amount=rng.randint(-9, 9), rounds=rng.randint(0, 2)),
            c.Terrain(kind=rng.choice(("wall", "low", "high", "clear")), hexes=self.place(fight)),
            c.SetOptions(values={switch.name: rng.choice(switch.values)}),
            c.Auto(target=rng.choice((who, "foes")), tactic=rng.choice((*TACTICS, "", "off")), once=rng.random() < 0.5),
            c.Assign(target=who, to=rng.choice((ANA.user, BO.user, None))),
            c.Morale(target=who), c.Ambush(target=who), c.AnswerParley(answer=rng.choice(("accept", "refuse", "end"))),
            c.AnswerParley(answer="accept", target=who, modifier=rng.randint(0, 1)),
            c.Next(), c.Next(to=rng.choice(("", *system.turns.skip_targets))), c.Pause(),
        ))  # fmt: skip

    def coming_and_going(self, fight, fighter):
        rng, seat = self.rng, self.rng.choice((ANA, BO))
        name = rng.choice(self.library.names("character"))
        return rng.choice((
            (c.Join(sheet=self.library.get("character", name), character=f"{seat.name}:{name}"), seat),
            (c.Leave(actor=fighter.name, how=rng.choice(("", "flee", "surrender"))), self.seat(fight, fighter)),
            (c.Claim(), seat), (c.Away(away=rng.random() < 0.4), seat), (c.Timeout(), REFEREE), (c.Timeout(), REFEREE),
        ))  # fmt: skip

    def nonsense(self, fight, fighter):
        """A likely command with one or two of its fields spoilt, from anyone."""
        rng = self.rng
        command = rng.choice((self.typed, self.typed, self.direction))(fight, fighter)
        spoilable = [f.name for f in fields(command) if type(getattr(command, f.name)) in (str, int)]
        for name in rng.sample(spoilable, min(len(spoilable), rng.randint(1, 2))):
            if name != "to" or not isinstance(command, c.Assign):
                junk = rng.choice(JUNK if isinstance(getattr(command, name), str) else NUMBERS)
                command = replace(command, **{name: junk})
        return command, rng.choice((DN, DN, self.seat(fight, fighter), STRANGER))

    def anything(self, fight):
        """Something other than an offer, with its seat."""
        fighter = self.rng.choice(self.fighters(fight))
        return self.rng.choice((
            lambda: (self.typed(fight, fighter), self.seat(fight, fighter)),
            lambda: (self.typed(fight, fighter), self.seat(fight, fighter)),
            lambda: (self.direction(fight, fighter), DN),
            lambda: self.coming_and_going(fight, fighter),
            lambda: self.nonsense(fight, fighter),
        ))()  # fmt: skip


def check_state(system, fight):
    places = [f.at for f in fight.in_sight()]
    assert len(places) == len(set(places)), "two fighters share a hex"
    for name, f in fight.fighters.items():
        assert name == f.name
        assert f.at in fight.field and f.at not in fight.field.walls, f"{name} is in a wall, or off the map"
        assert 0 <= f.life <= f.max_life, f"{name} has {f.life} of {f.max_life}"
    waiting = actors.awaited(system, fight)
    assert all(f.life and not f.hidden for f in waiting)
    assert waiting or fight.paused or fight.stalled or fight.ended or not fight.round, "nobody is awaited"


def texts(system, fight, events, viewer):
    shown = view.view(fight, viewer)
    said = [to_markdown(system.message(event)) for event in visibility.visible_events(fight, events, viewer)]
    assert all(said), "an event has no words"
    return [*said, *shown.stage.notices, *(text for line in shown.lines for text in (line.place, *line.tags))]


class RandomFight:
    def __init__(self, system, seed, everything=False):
        self.system, self.rng = system, random.Random(f"{system.key} {seed}")
        self.chooser = Chooser(system, self.rng)
        self.fight = start(system, random_scenario(system, self.rng, everything))
        self.seen = Counter()  # the kinds of event, and "refused"
        self.struck = set()
        self.log = []

    def read(self, said):
        if not self.fight.options["map"]:
            assert not [text for text in said if NAMES_A_HEX.search(text)], said

    def do(self, command, seat, rolled=()):
        """The refusal, if there is one."""
        system, before = self.system, self.fight
        stored = codec.dump(before)
        self.log.append((command, seat))
        try:
            outcome = apply(before, command, seat, self.rng.randrange, rolled)
        except Refusal as refusal:
            assert codec.dump(before) == stored, "a refusal changed the fight"
            assert refusal.message.strip()
            # A refusal may quote the hex that was typed.
            self.read([re.sub("“.*?”", "", refusal.message)])
            self.seen["refused"] += 1
            return refusal
        assert codec.dump(before) == stored, "apply changed its input"
        fight = self.fight = outcome.fight
        assert fight.window >= before.window and fight.round >= before.round
        check_state(system, fight)
        events = codec.load_events(codec.dump_events(outcome.events))
        self.read(texts(system, fight, events, DN.user) + texts(system, fight, events, view.PUBLIC))
        self.seen.update(event.tag for event in events)
        self.count_strike(command, before)
        if self.rng.random() < 0.2:
            self.fight = codec.load(fight.rules, codec.FORMAT, codec.dump(fight))
            assert self.fight == fight, "the codec changed the fight"
            assert view.as_json(self.fight) == view.as_json(fight)
        return None

    def count_strike(self, command, before):
        """One strike a Moment, counted from outside the rules. A rush that the hidden cut short is none."""
        if self.system.key == "moment" and isinstance(command, c.Strike | c.Cast | c.Defend):
            was = before.fighters.get(command.actor)
            if was and getattr(command, "option", "") != "shield_rush":
                assert (before.round, was.name) not in self.struck, f"{was.name} struck twice"
                self.struck.add((before.round, was.name))
        self.struck = {(number, name) for number, name in self.struck if name in self.fight.fighters}

    def take_an_offer(self, fighter):
        fight, system = self.fight, self.system
        command, offers = self.chooser.offer(fight, fighter)
        self.read([text for o in offers for text in (o.label, o.detail, prompt.odds_text(o.chances))])
        for odds in filter(None, (offer.chances for offer in offers)):
            assert 0 <= (odds.fell or 0) <= odds.hit + 1e-9 <= 1 + 2e-9 and (odds.damage or 0) >= 0
        if fighter.hidden and isinstance(command, c.Done):
            return
        # Talking is never offered, and neither is spending what is left of a move on something else.
        talking = system.turns.stage(fight).phase == "parley"
        assert offers or talking or system.choices.movement(fight, fighter, "").budget, f"{fighter.name} can do nothing"
        refusal = self.do(command, self.chooser.seat(fight, fighter))
        assert refusal is None, f"{command} was offered, and refused: {refusal}"

    def step(self, meddling):
        fight, rng = self.fight, self.rng
        hidden = [f for f in fight.fighters.values() if f.hidden and f.life]
        if rng.random() < meddling:
            rolled = tuple(rng.randint(0, 7) for _ in range(rng.randint(1, 3))) if rng.random() < 0.1 else ()
            command, seat = self.chooser.anything(fight)
            self.do(command, seat, () if seat is REFEREE else rolled)
        elif not fight.round or fight.paused or fight.stalled:
            assert self.do(c.Resume() if fight.paused else c.Next() if fight.round else c.Begin(), DN) is None
        elif hidden and rng.random() < 0.1:
            self.take_an_offer(rng.choice(hidden))
        else:
            self.take_an_offer(rng.choice(actors.awaited(self.system, fight)))

    def play(self, most_steps=120):
        """Until one side is down, and a few steps beyond."""
        meddling, beyond = self.rng.choice((0.05, 0.3, 0.5)), 6
        try:
            while self.fight.fighters and beyond and len(self.log) < most_steps:
                self.step(meddling)
                beyond -= len(self.fight.standing_sides()) < 2
            assert pickle.loads(pickle.dumps(self.fight)) == self.fight  # as a forecast's worker gets it
            self.seen["decided fights"] += len(self.fight.standing_sides()) < 2
            assert self.do(c.End(), DN) is None
        except Exception as error:
            error.add_note("The last commands:\n" + "\n".join(map(str, self.log[-4:])))
            raise
        return self.seen
