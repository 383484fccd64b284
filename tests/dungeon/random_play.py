"""Plays random dungeons, with all the checks that `RandomFight` makes after every step."""

import pickle

from bot.rules import commands as c
from bot.rules import prompt, view, visibility
from bot.rules.dungeon import knowledge
from bot.rules.party import fights
from bot.rules.party.commands import OpenFight
from bot.rules.state import Party
from tests.dungeon.random_dungeons import DungeonChooser, random_dungeon
from tests.rules.random_input import build_fight, restart_command, seat_of
from tests.rules.random_play import RandomFight, check_state
from tests.rules.rig import ANA, BO, DN


def check_dungeon(fight):
    """Assert what must hold of a dungeon between two steps."""
    standing = [sleeper for sleeper in fight.sleepers if sleeper.life]
    places = [each.at for each in (*fight.in_sight(), *standing)]
    assert len(places) == len(set(places)), "a sleeper shares a hex"
    assert fight.field.walls.isdisjoint(places), "a sleeper is in a wall"
    for viewer in (view.PUBLIC, ANA.user):
        scene = view.view(fight, viewer).scene
        assert all(token.at in scene.field.open_hexes for token in scene.tokens), "a token is off the known floor"
        assert all(landmark.at in scene.field for landmark in scene.landmarks), "a landmark is off the known map"
    if fight.dungeon.fog and fight.is_under_way:
        known = knowledge.known_hexes(fight)
        assert all(at in known for trace in fight.traces for at in trace.hexes), "a trace leads into the fog"
        for foe in filter(visibility.knows_whole_map, fight.in_sight()):
            assert foe.unseen == (foe.at not in fight.progress.visible), f"{foe.name} is seen wrongly"


class RandomDelve(RandomFight):
    """One random dungeon, which a party enters in one case of three."""

    def __init__(self, system, seed, everything=False):
        super().__init__(system, seed, everything)
        self.chooser = DungeonChooser(system, self.rng)
        self.fight = build_fight(system, random_dungeon(system, self.rng, everything))
        check_state(system, self.fight)
        if self.rng.random() < 1 / 3:
            self._bring_a_party()

    def _bring_a_party(self):
        dungeon, library = self.fight, self.system.sheets.starter
        self.fight = fights.between_fights(self.system, Party("The Lanterns"), DN.user)
        for seat, name in zip((ANA, BO), self.rng.sample(library.names("character"), 2), strict=True):
            assert self._try(c.Join(sheet=library.get("character", name), character=seat.name), seat) is None
        assert self._try(OpenFight(fight=dungeon), DN) is None

    def play(self, max_commands=120):
        """Play for a while, end the dungeon wherever it has got to, and return `counts`."""
        try:
            self.wander(self.rng.randint(max_commands // 4, max_commands))
            assert pickle.loads(pickle.dumps(self.fight)) == self.fight
            assert self._try(c.End(), DN) is None
        except Exception as error:
            error.add_note("The last commands:\n" + "\n".join(map(str, self.log[-4:])))
            raise
        return self.counts

    def wander(self, commands):
        """Take up to this many steps, and leave the dungeon open."""
        meddling_chance = self.rng.choice((0.05, 0.3, 0.5))
        for _ in range(commands):
            if not self.fight.fighters:
                return
            self._step(meddling_chance)

    def _step(self, meddling_chance):
        fight, rng = self.fight, self.rng
        standing = [fighter for fighter in fight.fighters.values() if fighter.life]
        if rng.random() < meddling_chance or not standing:
            self._try(*self.chooser.other_command(fight))
        elif not fight.is_under_way:
            self._try(c.Begin(), DN)
        elif fight.paused:
            assert self._try(restart_command(fight), DN) is None
        elif not fight.has_turns:
            self._explore(rng.choice(standing))
        elif rng.random() < 0.1:
            # Otherwise the first fight would take all the steps that there are.
            self._try(c.Damage(target="foes", amount="99"), DN)
        else:
            super()._step(meddling_chance=0)

    def _explore(self, fighter):
        """Take one of the fighter's offers, which must be accepted."""
        fight = self.fight
        offers = prompt.offers(fight, fighter, fight.controller(fighter), self.chooser.library)
        moves = [offer for offer in offers if offer.group == "move"]
        if offers:
            command = self.rng.choice(moves if moves and self.rng.random() < 0.75 else offers).command
            refusal = self._try(command, seat_of(fight, fighter))
            assert refusal is None, f"{command} was offered, and refused: {refusal}"

    def _try(self, command, seat, rolled=()):
        round_before = self.fight.round
        refusal = super()._try(command, seat, rolled)
        if self.fight.dungeon:
            check_dungeon(self.fight)
        # Each fight counts its own rounds, and a foe that sleeps and wakes starts afresh.
        if self.fight.round < round_before or not self.fight.has_turns:
            self.strikes = {}
        return refusal
