"""The rulebook's Aria and Ogre, and short ways to play them. In one column, the distance is that between the rows."""

import pytest

from bot.rules import commands as c
from bot.rules import prompt
from bot.rules.moment import values
from bot.rules.refusal import Refusal
from bot.rules.state import REFEREE, Plan
from tests.rules.rig import ANA, DN, Rig

SCORES = {"might": 15, "agility": 14, "magic": 9, "perception": 13}
SCORES |= {"intellect": 11, "persuasion": 10, "vitality": 12, "durability": 14}


def aria(at="C4", **changes):
    gear = {"weapons": ["long sword", "short bow"], "armor": "mail", "shield": "shield"}
    return {"name": "Aria", "player": "ana", "at": at, "facing": "S", **SCORES, **gear, **changes}


def ogre(at="C5", **changes):
    return {"name": "Ogre", "at": at, "facing": "N", "strike": 12, "damage": "4d6", "dar": 2, "life": 30, **changes}


def rat(at, name="Rat", **changes):
    return {"name": name, "at": at, "facing": "N", "strike": 10, "damage": "1d6", "life": 6, **changes}


def bran(at, **changes):
    """9 in everything: strikes of 9, Life Force 18, Beats 14, no bonuses."""
    return {"name": "Bran", "player": "bo", "at": at, "might": 9, **changes}


def wren(at="C4", **changes):
    """Magic Strike (16 + 14) / 2 + 1 = 16, and 16 + 9 + 8 = 33 quanta."""
    spells = ["Spark", "Fire Lance", "Soul Lash", "Mend", "Stone Skin", "Grasping Roots"]
    return {"name": "Wren", "player": "ana", "at": at, "magic": 16, "intellect": 14, "spells": spells, **changes}


def refused(words):
    return pytest.raises(Refusal, match=words)


class Game(Rig):
    """Commands are the DN's, as the first fighter unless `who` names another."""

    def __init__(self, *fighters, phase="", **setup):
        super().__init__("moment", *fighters, **setup)
        self.first = next(iter(self.fight.fighters), "")
        if phase:
            self.to(*phase.split())

    def to(self, phase, side="party"):
        """On to this part of this Moment, in which someone must be awaited."""
        self.do(c.Next(to=phase))
        if side == "foe" and self.now == (phase, "party"):
            self.do(c.Next())
        assert self.now == (phase, side)

    def next_moment(self):
        """Gives all that the channel is told on the way."""
        told, number = [], self.fight.round
        while self.fight.round == number:
            told.append(self.do(c.Next()))
        return "\n".join(told)

    def act(self, kind, rolled="", who="", by=DN, **options):
        return self.do(kind(actor=who or self.first, **options), rolled, by)

    def strike(self, rolled="", target="Ogre", **options):
        return self.act(c.Strike, rolled, target=target, **options)

    def ogre_strikes(self, rolled="", **options):
        return self.strike(rolled, "Aria", who="Ogre", **options)

    def move(self, to="", **options):
        return self.act(c.Move, to=to, **options)

    def cast(self, spell, target="", rolled="", **options):
        return self.act(c.Cast, rolled, spell=spell, target=target, **options)

    def manage(self, action, rolled="", **options):
        return self.act(c.Manage, rolled, action=action, **options)

    def plan(self, who="", by=ANA, say="", **parts):
        return self.act(c.SetPlan, who=who, by=by, say=say, plan=Plan(**parts))

    def give(self, name, condition, rounds=0):
        return self.do(c.SetCondition(target=name, condition=condition, rounds=rounds))

    def set(self, name, stat, value):
        return self.do(c.SetValue(target=name, stat=stat, value=str(value)))

    def time_out(self):
        return self.do(c.Timeout(), by=REFEREE)

    @property
    def now(self):
        return self.state["phase"], self.state["side"]

    @property
    def waiting(self):
        return self.state["waiting"]

    def facts(self, kind):
        return [event.facts for event in self.outcome.events if event.kind == kind]

    @property
    def needs(self):
        """The number needed by each d20 of the last command."""
        return [event.facts["needs"] for event in self.outcome.events if "needs" in event.facts]

    def life(self, name):
        return self.of(name)["life"]

    def at(self, name):
        return self.of(name)["at"]

    def has(self, name, condition):
        return condition in self.of(name)["conditions"]

    def value(self, stat, name=""):
        return values.value(self.fight, self[name or self.first], stat)

    def offers(self, name="", viewer=DN.user):
        return {o.label: o for o in prompt.offers(self.fight, self[name or self.first], viewer, self.library)}
