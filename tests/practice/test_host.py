"""The practice table's host ends a decided fight, offers the next, and mends the channel after an unclean stop."""

import pytest

from bot.practice.host import Host
from bot.practice.memory import load_channel, save_channel
from bot.practice.opening import opening_lines
from bot.rules.refusal import Refusal
from tests.support.game import Game

FIRST_FIGHTS = ["bridge", "ford"]


def host_of(table):
    return Host(table, table.bot.service, table.bot.publisher)


async def begin(table, scenario):
    """Begin a scenario as the practice table does."""
    for member, line in opening_lines(scenario):
        await table.do(member, line)


async def look_after(table, last_member="player"):
    """Let the host act, as if this member had just played, and return the channel's last public message."""
    await host_of(table).look_after(table.member(last_member).id)
    return table.messages()[-1]


async def press(table, member, label):
    """Press one of the host's buttons."""
    await host_of(table).press(member, table.control(member, label).custom_id)
    await look_after(table, member)


@pytest.mark.parametrize("scenario", FIRST_FIGHTS)
@pytest.mark.parametrize("losers", ["foes", "party"])
async def test_a_decided_fight_ends_with_its_summary_and_an_offer(table, scenario, losers):
    await begin(table, scenario)
    assert "What next?" not in (await look_after(table)).text
    await table.do("dn", f"/dn damage target:{losers} amount:500")
    offer = await look_after(table)
    assert await table.state() is None
    assert "dealt" in "".join(message.text for message in table.messages()[-3:])
    assert offer.text.startswith("What next?")
    assert offer.embeds[0]["description"].count("</") == 3
    assert await look_after(table) == offer


async def test_a_foe_that_comes_into_sight_runs_itself_like_the_rest(table):
    await begin(table, "bridge")
    host = host_of(table)
    await host.look_after(table.member("player").id)
    await table.do("dn", "/dn reveal target:Lookout")
    await host.look_after(table.member("player").id)
    await table.do("player", "/done as:Aria")
    await table.do("player", "/done as:Wren")
    assert (await table.state())["waiting"] == ["Aria"]


async def test_the_ending_is_left_to_someone_in_the_dns_seat(table):
    await begin(table, "bridge")
    await table.do("dn", "/dn damage target:party amount:500")
    await look_after(table, "dn")
    assert await table.state()


async def test_a_fight_whose_foes_are_run_by_hand_is_not_ended(table):
    await begin(table, "bridge")
    await table.do("dn", "/dn auto tactic:off")
    await table.do("dn", "/dn damage target:party amount:500")
    await look_after(table)
    assert await table.state()


@pytest.mark.parametrize("member", ["player", "dn"])
@pytest.mark.parametrize(("label", "rules"), [("The bandit camp", "moment"), ("The ford", "drn")])
async def test_an_offered_fight_waits_for_whoever_chose_it(table, member, label, rules):
    await look_after(table)
    await press(table, member, label)
    assert any(label in message.text for message in table.messages())
    assert f"@{member}" in table.board().text
    assert (await table.do(member, "click Act")).messages[-1].controls
    assert (await table.bot.service.encounters.get_latest_row(table.guild, table.channel)).rules == rules
    assert not any("What next?" in message.text for message in table.messages())


@pytest.mark.parametrize("scenario", FIRST_FIGHTS)
async def test_as_the_dn_a_member_runs_the_foes_against_an_automatic_party(table, scenario):
    await begin(table, scenario)
    party = [name for _, line in opening_lines(scenario) for name in line.split('"')[1:2]]
    await table.do("dn", "/encounter end")
    await look_after(table, "dn")
    await press(table, "player", "Be the DN")
    waiting = (await table.state())["waiting"]
    assert waiting
    assert not set(waiting) & set(party)
    await table.do("player", "/encounter next")


async def test_an_offer_that_the_bot_refuses_says_why(table):
    await begin(table, "bridge")
    with pytest.raises(Refusal, match="/encounter end"):
        await host_of(table).press("player", "practice:play:ford")


@pytest.mark.parametrize("pace", ["chat", "live"])
@pytest.mark.parametrize("was_saved", [True, False])
async def test_a_channel_that_is_behind_its_database_gets_one_current_board(tmp_path, pace, was_saved):
    memory = tmp_path / "channel"
    async with Game(tmp_path) as table:
        await begin(table, "bridge")
        await table.do("dn", f"/encounter options name:pace value:{pace}")
        if was_saved:
            save_channel(table, memory)
        await table.do("dn", "/encounter next to:melee")
        await table.do("dn", "/dn damage target:Aria amount:7")
    table = Game(tmp_path)
    load_channel(table, memory)
    async with table:
        await host_of(table).restore_board()
        assert "Melee" in table.board().text
        assert "23/30" in table.board().text


@pytest.mark.parametrize(("scenario", "label"), [("bridge", "The bandit camp"), ("ford", "The ford")])
async def test_one_person_takes_a_party_of_four_from_fight_to_fight(table, scenario, label):
    await begin(table, scenario)
    await table.do("dn", "/encounter end")
    await look_after(table)
    await press(table, "player", "A party of four")
    await table.do("dn", "/encounter add name:wolf")
    members = list((await table.party())["members"])
    assert len(members) == 5
    for _ in range(2):
        await press(table, "player", label)
        state = await table.state()
        assert state["waiting"]
        assert set(state["waiting"]) <= set(members) - {"Wolf"}
        await table.do("dn", "/dn damage target:foes amount:500")
        assert "for the party" in (await look_after(table)).text
        assert await table.state() is None


async def test_a_party_is_offered_nothing_once_a_person_has_acted_as_its_dn(table):
    await table.make_party("ana")
    host = host_of(table)
    await host.look_after(table.member("ana").id)
    assert "What next?" in table.messages()[-1].text
    await host.look_after(table.member("dn").id)
    restarted_host = host_of(table)
    await restarted_host.restore_board()
    for each in (host, restarted_host):
        await each.look_after(table.member("ana").id)
        assert not any("What next?" in message.text for message in table.messages())
    await table.do("dn", "/party disband")
    await host.look_after(table.member("dn").id)
    assert "What next?" in table.messages()[-1].text


async def test_a_partys_players_always_have_the_offer_in_view(table):
    await table.make_party("ana")
    await look_after(table, "ana")
    for _ in range(12):
        await table.do("ana", "/roll dice:1d6")
    assert "What next?" in (await look_after(table, "ana")).text
    assert sum("What next?" in message.text for message in table.messages()) == 1


@pytest.mark.parametrize("name", ["The tallow king", "The false light"])
async def test_an_offered_adventure_is_explored_at_once_and_ends_when_the_party_falls(table, name):
    await look_after(table)
    await press(table, "player", f"Explore: {name}")
    assert (await table.state())["phase"] == "explore"
    await table.do("dn", "/dn damage target:party amount:500")
    assert "What next?" in (await look_after(table)).text
    assert await table.state() is None


async def test_an_adventure_that_is_won_goes_on_until_a_player_finishes_it(table):
    await begin(table, "wreckers")
    await table.do("dn", "/dn place target:Hale at:M5")
    await table.do("dn", "/dn damage target:foes amount:500")
    await look_after(table)
    assert (await table.state())["phase"] == "explore"
    await table.do("player", "/manage as:Hale action:take at:M2")
    assert "The adventure is won" in (await look_after(table)).text
    await table.do("player", "click Finish")
    await table.do("player", "click Yes, finish it")
    assert "What next?" in (await look_after(table)).text


async def test_a_dungeon_that_waits_for_its_dn_is_resumed_but_not_one_that_the_dn_has_paused(table):
    await begin(table, "wreckers")
    await table.do("dn", "/encounter options name:pause_fights value:true")
    await table.do("dn", "/dn place target:Hale at:M5")
    assert "waits for the DN" in table.board().text
    await look_after(table)
    assert (await table.state())["waiting"]
    await table.do("dn", "/encounter pause")
    await look_after(table)
    assert "The DN has paused" in table.board().text
