"""Plays random fights in any rule system, and checks after every step what must always hold."""

import pickle
import random
import re
from collections import Counter
from itertools import takewhile

from bot.chat.markup import to_markdown
from bot.rules import codec, integrity, prompt, view, visibility
from bot.rules import commands as c
from bot.rules.common import actors
from bot.rules.engine import apply
from bot.rules.refusal import Refusal
from bot.rules.state import REFEREE
from tests.rules.random_input import Chooser, build_fight, random_scenario, restart_command, seat_of
from tests.rules.rig import DN

MENTIONS_A_HEX = re.compile(r"\b[Hh]ex(es)?\b|\b[A-Z]{1,2}\d{1,2}\b")
# A fight that has been won stays open, so play goes on for this many steps more.
STEPS_AFTER_VICTORY = 6
ROUNDING_ERROR = 1e-9


def check_state(system, fight):
    """Assert what must hold of any fight between two steps."""
    # Otherwise the fight could be exported, but not resumed.
    integrity.validate_state(system, fight)
    places = [fighter.at for fighter in fight.in_sight()]
    assert len(places) == len(set(places)), "two fighters share a hex"
    for name, fighter in fight.fighters.items():
        assert name == fighter.name
        assert fighter.at in fight.field, f"{name} is off the map"
        assert fighter.at not in fight.field.walls, f"{name} is in a wall"
        assert 0 <= fighter.life <= fighter.max_life, f"{name} has {fighter.life} of {fighter.max_life}"
    awaited = actors.awaited(system, fight)
    assert all(fighter.life and not visibility.is_hidden(fight, fighter) for fighter in awaited)
    assert awaited or fight.paused or fight.stalled or fight.ended or not fight.round, "nobody is awaited"


def visible_texts(system, fight, events, viewer):
    """Return what the viewer reads after a step: the events' messages, and the board's notices, places and tags."""
    texts = [to_markdown(system.message(event)) for event in visibility.visible_events(fight, events, viewer)]
    assert all(texts), "an event has no words"
    board = view.view(fight, viewer)
    texts += board.stage.notices
    for line in board.lines:
        texts += [line.place, *line.tags]
    return texts


class RandomFight:
    """One random fight. The same arguments always give the same fight, so a failure can be played again."""

    def __init__(self, system, seed, everything=False):
        """Set up a random scenario. With `everything`, all of the system's own switches are on."""
        self.system = system
        self.rng = random.Random(f"{system.key} {seed}")
        self.chooser = Chooser(system, self.rng)
        self.fight = build_fight(system, random_scenario(system, self.rng, everything))
        self.counts = Counter()  # of each event's tag, and of "refused" and "decided fights"
        self.strikes = {}  # how many attacks are left, by the Moment and the name of each fighter who has struck
        self.log = []  # every command that was tried, with its seat
        self.events = []  # of the last command that was accepted

    def play(self, max_commands=120):
        """Play until a few steps after one side is down, end the fight, and return `counts`."""
        meddling_chance = self.rng.choice((0.05, 0.3, 0.5))
        steps_left = STEPS_AFTER_VICTORY
        try:
            while self.fight.fighters and steps_left and len(self.log) < max_commands:
                self._step(meddling_chance)
                if self._is_decided():
                    steps_left -= 1
            # This is how a forecast's worker gets the fight.
            assert pickle.loads(pickle.dumps(self.fight)) == self.fight
            self.counts["decided fights"] = int(self._is_decided())
            assert self._try(c.End(), DN) is None
        except Exception as error:
            error.add_note("The last commands:\n" + "\n".join(map(str, self.log[-4:])))
            raise
        return self.counts

    def read(self, texts):
        """Check text that a member would read. Here, none may mention a hex while the map is off."""
        if not self.fight.options["map"]:
            assert not [text for text in texts if MENTIONS_A_HEX.search(text)], texts

    def _is_decided(self):
        return len(self.fight.standing_sides()) < 2

    def _step(self, meddling_chance):
        """Take one of the offers, or with `meddling_chance` try some other command."""
        fight, rng = self.fight, self.rng
        hidden = [fighter for fighter in visibility.hidden_fighters(fight) if fighter.life]
        if rng.random() < meddling_chance:
            rolled = ()
            if rng.random() < 0.1:
                rolled = tuple(rng.randint(0, 7) for _ in range(rng.randint(1, 3)))
            command, seat = self.chooser.other_command(fight)
            self._try(command, seat, () if seat is REFEREE else rolled)
        elif not fight.round or fight.paused or fight.stalled:
            assert self._try(restart_command(fight), DN) is None
        elif hidden and rng.random() < 0.1:
            self._take_an_offer(rng.choice(hidden))
        else:
            self._take_an_offer(rng.choice(actors.awaited(self.system, fight)))

    def _take_an_offer(self, fighter):
        """Check the fighter's offers, and that the one which is chosen is accepted."""
        fight, system = self.fight, self.system
        command, offers = self.chooser.offered_command(fight, fighter)
        for offer in offers:
            odds = offer.chances
            self.read([offer.label, offer.detail, prompt.odds_text(odds)])
            if odds:
                assert 0 <= (odds.fell or 0) <= odds.hit + ROUNDING_ERROR
                assert odds.hit <= 1 + ROUNDING_ERROR
                assert (odds.damage or 0) >= 0
                for each in odds.caught or ():
                    assert 0 <= (each.fell or 0) <= each.hit + ROUNDING_ERROR <= odds.hit + 2 * ROUNDING_ERROR
        if visibility.is_hidden(fight, fighter) and isinstance(command, c.Done):
            return
        # Talking is never offered, and neither is spending what is left of a move on something else.
        talking = system.turns.stage(fight).phase == "parley"
        assert offers or talking or system.choices.movement(fight, fighter, "").budget, f"{fighter.name} can do nothing"
        refusal = self._try(command, seat_of(fight, fighter))
        assert refusal is None, f"{command} was offered, and refused: {refusal}"
        odds = next((offer.chances for offer in offers if offer.command == command), None)
        if odds and odds.caught is not None:
            self._check_who_was_caught(odds)

    def _check_who_was_caught(self, odds):
        """Check that an area which went off caught just those in sight whom its offer named."""
        own_events = list(takewhile(lambda event: not event.follows, self.events))
        if any(event.kind == "burst" and not event.missed for event in own_events):
            caught = [event.whom for event in own_events if event.kind == "caught" and not event.secret]
            assert sorted(caught) == sorted(each.name for each in odds.caught)

    def _try(self, command, seat, rolled=()):
        """Apply a command, and check all that came of it. Return the refusal, or None if it was accepted."""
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
            self.counts["refused"] += 1
            return refusal
        assert codec.dump(before) == stored, "apply changed its input"
        after = self.fight = outcome.fight
        assert after.window >= before.window
        has_fight_ended = (after.is_between_fights and isinstance(command, c.End)) or any(
            event.tag == "dungeon.exploring" for event in outcome.events
        )
        assert after.round >= before.round or has_fight_ended
        check_state(system, after)
        events = self.events = codec.load_events(codec.dump_events(outcome.events))
        for viewer in (DN.user, view.PUBLIC):
            self.read(visible_texts(system, after, events, viewer))
        self.counts.update(event.tag for event in events)
        self._check_one_strike_a_moment(command, before)
        if self.rng.random() < 0.2:
            self.fight = codec.load(after.rules, codec.FORMAT, codec.dump(after))
            assert self.fight == after, "the codec changed the fight"
            assert view.as_json(self.fight) == view.as_json(after)
        return None

    def _check_one_strike_a_moment(self, command, before):
        """Count strikes from outside the rules. A shield rush is left out, since one that is cut short is no strike."""
        is_strike = isinstance(command, c.Strike | c.Cast | c.Defend)
        is_rush = isinstance(command, c.Strike) and command.option == "shield_rush"
        if (
            self.system.key == "moment"
            and before.has_turns
            and is_strike
            and not is_rush
            and command.actor in before.fighters
        ):
            is_area = self.system.choices.area(before, before.fighters[command.actor], command) is not None
            strike = (before.round, command.actor)
            sheet = before.fighters[command.actor].sheet
            is_plain = isinstance(command, c.Strike) and not command.option and not is_area
            assert strike not in self.strikes or (is_plain and self.strikes[strike]), (
                f"{command.actor} struck too often"
            )
            self.strikes[strike] = self.strikes.get(strike, sheet.attacks) - 1 if is_plain else 0
        # The name of a fighter who has left may go to a newcomer.
        self.strikes = {
            (moment, name): left for (moment, name), left in self.strikes.items() if name in self.fight.fighters
        }
