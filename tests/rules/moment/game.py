"""Fighters for the tests, and `Game`, which plays a Moment fight in a few lines.

Most tests keep to column C of the map, where the distance between two hexes is the difference of their rows.
"""

import pytest

from bot.rules import commands, prompt
from bot.rules.moment import values
from bot.rules.refusal import Refusal
from bot.rules.state import REFEREE, Plan
from tests.rules.rig import ANA, DN, Rig

ARIA_SCORES = {
    "might": 15,
    "agility": 14,
    "magic": 9,
    "perception": 13,
    "intellect": 11,
    "persuasion": 10,
    "vitality": 12,
    "durability": 14,
}


def aria(at="C4", **changes):
    """Return the rulebook's Aria: Melee Strike 14, Missile Strike 13, DAR 5, Life Force 30 and Beats 10."""
    gear = {"weapons": ["long sword", "short bow"], "armor": "mail", "shield": "shield"}
    return {"name": "Aria", "player": "ana", "at": at, "facing": "S", **ARIA_SCORES, **gear, **changes}


def ogre(at="C5", **changes):
    """Return the rulebook's Ogre, which by default stands next to Aria and faces her."""
    return {"name": "Ogre", "at": at, "facing": "N", "strike": 12, "damage": "4d6", "dar": 2, "life": 30, **changes}


def rat(at, name="Rat", **changes):
    """Return a weak monster."""
    return {"name": name, "at": at, "facing": "N", "strike": 10, "damage": "1d6", "life": 6, **changes}


def bran(at, **changes):
    """Return a character with 9 in everything: strikes of 9, Life Force 18, Beats 14, and no bonuses."""
    return {"name": "Bran", "player": "bo", "at": at, "might": 9, **changes}


def wren(at="C4", **changes):
    """Return a caster, with a Magic Strike of (16 + 14) / 2 + 1 = 16, and 16 + 9 + 8 = 33 quanta."""
    spells = ["Spark", "Fire Lance", "Soul Lash", "Mend", "Stone Skin", "Grasping Roots"]
    return {"name": "Wren", "player": "ana", "at": at, "magic": 16, "intellect": 14, "spells": spells, **changes}


def refused(pattern):
    """Expect a refusal whose message matches the regular expression."""
    return pytest.raises(Refusal, match=pattern)


class Game(Rig):
    """A Moment fight. The DN gives each command, for the first fighter, unless `by` or `who` says otherwise.

    A method that gives a command returns what the channel is told. `rolled` is the faces of the dice, as in "14 3 4".
    """

    def __init__(self, *fighters, phase="", **setup):
        """Begin the fight, and skip to `phase`, which is as in "melee" or "melee foe"."""
        super().__init__("moment", *fighters, **setup)
        self.first = next(iter(self.fight.fighters), "")
        if phase:
            self.skip_to(*phase.split())

    def skip_to(self, phase, side="party"):
        """Skip to this side's part of this phase, in which someone must be awaited."""
        self.do(commands.Next(to=phase))
        if side == "foe" and self.now == (phase, "party"):
            self.do(commands.Next())
        assert self.now == (phase, side)

    def next_moment(self):
        """Skip the rest of this Moment, and return all that the channel is told on the way."""
        messages = []
        moment = self.fight.round
        while self.fight.round == moment:
            messages.append(self.do(commands.Next()))
        return "\n".join(messages)

    def act(self, command_type, rolled="", who="", by=DN, **options):
        """Give a fighter's command of this class, with these options."""
        return self.do(command_type(actor=who or self.first, **options), rolled, by)

    def strike(self, rolled="", target="Ogre", **options):
        return self.act(commands.Strike, rolled, target=target, **options)

    def ogre_strikes(self, rolled="", **options):
        """Have the Ogre strike Aria."""
        return self.strike(rolled, "Aria", who="Ogre", **options)

    def move(self, to="", **options):
        return self.act(commands.Move, to=to, **options)

    def cast(self, spell, target="", rolled="", **options):
        return self.act(commands.Cast, rolled, spell=spell, target=target, **options)

    def manage(self, action, rolled="", **options):
        return self.act(commands.Manage, rolled, action=action, **options)

    def plan(self, who="", by=ANA, say="", **parts):
        """Set a plan with these parts. This one is given by Aria's player, since a plan is private."""
        return self.act(commands.SetPlan, who=who, by=by, say=say, plan=Plan(**parts))

    def give_condition(self, name, condition, rounds=0):
        """Give the fighter a condition, which lasts unless `rounds` is given."""
        return self.do(commands.SetCondition(target=name, condition=condition, rounds=rounds))

    def set_value(self, name, stat, value):
        """Set one of the fighter's values, as `/dn set` does."""
        return self.do(commands.SetValue(target=name, stat=stat, value=str(value)))

    def time_out(self):
        """Let the deadline pass."""
        return self.do(commands.Timeout(), by=REFEREE)

    @property
    def now(self):
        """The phase, and the side whose part of it this is."""
        return self.state["phase"], self.state["side"]

    @property
    def waiting(self):
        """The names of those who are awaited."""
        return self.state["waiting"]

    def facts(self, kind):
        """Return the facts of each event of this kind that the last command led to."""
        return [event.facts for event in self.outcome.events if event.kind == kind]

    @property
    def needs(self):
        """The number needed by each d20 of the last command."""
        return [event.facts["needs"] for event in self.outcome.events if "needs" in event.facts]

    def life(self, name):
        return self.of(name)["life"]

    def at(self, name):
        """Return the label of the fighter's hex, such as C4."""
        return self.of(name)["at"]

    def has_condition(self, name, condition):
        """Whether the fighter has this condition."""
        return condition in self.of(name)["conditions"]

    def value(self, stat, name=""):
        """Return one of the fighter's derived values, with its modifiers."""
        return values.value(self.fight, self[name or self.first], stat)

    def offers(self, name="", viewer=DN.user):
        """Return what the fighter is offered, by label."""
        offers = prompt.offers(self.fight, self[name or self.first], viewer, self.library)
        return {offer.label: offer for offer in offers}
