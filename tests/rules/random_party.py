"""Plays a party's whole life at random, with all the checks that `RandomFight` makes after every step."""

from bot.rules import commands as c
from bot.rules import view
from bot.rules.advancement.commands import Award, TakeRaise
from bot.rules.calls.commands import AnswerCall, CallCheck
from bot.rules.giving.commands import GiveItem, HandOver, TakeItem
from bot.rules.party import commands as party_commands
from bot.rules.party import fights
from bot.rules.party.journal import Edition, EventWriter
from bot.rules.party.members import members_of
from bot.rules.party.sheets import own_table
from bot.rules.state import Party
from bot.rules.switches import parse_options
from tests.rules.random_input import STRANGER, build_fight, random_options, random_scenario, seat_of
from tests.rules.random_play import RandomFight, check_state
from tests.rules.rig import ANA, BO, DN

MAX_COMMANDS_BETWEEN_FIGHTS = 15
MAX_COMMANDS_IN_FIGHT = 40


class RandomParty(RandomFight):
    """One random party, from its founding through a few fights until it disbands."""

    def __init__(self, system, seed, everything=False):
        super().__init__(system, seed, everything)
        self.everything = everything
        options = parse_options(random_options(system, self.rng, everything), system.switches)
        party = Party("The Lanterns", server_options=options)
        self.fight = fights.between_fights(system, party, DN.user)
        check_state(system, self.fight)

    def play(self, fight_count=3):
        """Play this many fights, with time between them, disband, and return `counts`."""
        try:
            for seat in (ANA, BO):
                self._try(self._join_command(seat), seat)
            for _ in range(fight_count):
                self._pass_time()
                self._play_fight()
            self._pass_time()
            assert self._try(party_commands.Disband(), DN) is None
        except Exception as error:
            error.add_note("The last commands:\n" + "\n".join(map(str, self.log[-4:])))
            raise
        return self.counts

    def _pass_time(self):
        for _ in range(self.rng.randint(0, MAX_COMMANDS_BETWEEN_FIGHTS)):
            if self.fight.fighters and self.rng.random() < 0.4:
                self._try(*self.chooser.other_command(self.fight))
            else:
                self._try(*self._party_command())
            assert self.fight.is_between_fights

    def _play_fight(self):
        """Take the party into a random fight, and out again. Neither step may change its members or their things."""
        fight = build_fight(self.system, random_scenario(self.system, self.rng, self.everything))
        before = self._holdings()
        self.strikes = {}
        if self._try(party_commands.OpenFight(fight=fight), DN):
            return  # Its map may be too small, or its switches may not allow a member's sheet.
        assert self._holdings() == before
        meddling_chance = self.rng.choice((0.05, 0.3, 0.5))
        for _ in range(self.rng.randint(0, MAX_COMMANDS_IN_FIGHT)):
            if not self.fight.fighters:
                break
            if self.rng.random() < 0.15:
                self._try(*self._party_command())
            else:
                self._step(meddling_chance)
        self.counts["decided fights"] += int(self._is_decided())
        before = self._holdings()
        assert self._try(c.End(), DN) is None
        assert self.fight.is_between_fights
        assert self._holdings() == before

    def _holdings(self):
        """Return the stash, and each member's owner and belongings."""
        members = {member.name: (member.owner, member.belongings) for member in members_of(self.fight)}
        return self.fight.party.stash, members

    def _join_command(self, seat):
        library = self.system.sheets.starter
        name = self.rng.choice(library.names("character"))
        return c.Join(sheet=library.get("character", name), character=f"{seat.name}:{name}", to_party=True)

    def _party_command(self):
        """Return one of the commands of a party's life, which may well be refused, with its seat."""
        rng, fight, sheets = self.rng, self.fight, self.system.sheets
        seat = rng.choice((ANA, BO))
        anyone = rng.choice((ANA, BO, DN, STRANGER))
        choices = [(self._join_command(seat), seat), (party_commands.Rest(), anyone), (c.Admit(), DN)]
        choices += [(AnswerCall(key=call.key, for_everyone=anyone is DN), anyone) for call in fight.calls[-1:]]
        if fight.fighters:
            choices.append((party_commands.Recruit(name=rng.choice(list(fight.fighters))), DN))
        if members := members_of(fight):
            member = rng.choice(members)
            own_seat = seat_of(fight, member)
            holder = rng.choice((member.name, "stash"))
            item = rng.choice(("gold", "3 gold", "healing potion", rng.choice(sheets.starter.names("weapon"))))
            table = own_table(member)
            stat = rng.choice(("life", *sheets.modifier_stats))
            choices += [
                (party_commands.LeaveParty(name=member.name), rng.choice((own_seat, DN))),
                (party_commands.Rest(character=member.character), own_seat),
                (party_commands.EditSheet(character=member.character, old=table, new=table | {"name": "Kit"}), anyone),
                (GiveItem(target=holder, item=item), DN),
                (TakeItem(target=holder, item=item), DN),
                (HandOver(actor=holder, target=rng.choice((rng.choice(members).name, "stash")), item=item), own_seat),
                (Award(target=member.name, xp=rng.randint(-5, 50), levels=rng.randint(-1, 2)), DN),
                (TakeRaise(name=member.name, stat=stat, taken=len(member.belongings.raises)), own_seat),
                (
                    CallCheck(
                        target="", capability=rng.choice(sheets.check_names(member)), is_secret=rng.random() < 0.3
                    ),
                    DN,
                ),
            ]
        return rng.choice(choices)

    def _try(self, command, seat, rolled=()):
        """Do as `RandomFight` does, and check that the journal can word the step, with no secret for the players."""
        refusal = super()._try(command, seat, rolled)
        if refusal is None:
            writer = EventWriter(Edition.of(self.fight, view.PUBLIC))
            for event in self.events:
                assert not (writer.lines(event, is_in_fight=False) and event.secret)
        return refusal
