"""Discord's client sometimes submits a suggestion's label, which must work as its value."""

from unittest.mock import patch

import pytest
from discord import app_commands

from tests.support.game import ARIA, LURKER, OGRE

# What to put in a required option that is not the one under test, by its type. Text is the default.
FILLERS = {"integer": "1", "user": "bo"}


async def values_received(table, member, command, texts):
    """Type a command with these options, and return the values that reach it, without running it."""
    received = {}

    async def record(self, interaction, namespace):
        received.update(iter(namespace))
        await interaction.response.send_message("Seen", ephemeral=True)

    options = " ".join(f'{name}:"{text}"' for name, text in texts.items())
    with patch.object(app_commands.Command, "_invoke_with_namespace", record):
        await table.do(member, f"/{command.qualified_name} {options}")
    return received


@pytest.mark.parametrize("rules", ["moment", "drn"])
async def test_every_label_of_every_option_reaches_its_command_as_its_value(table, rules):
    if rules == "moment":
        await table.fight(ARIA, OGRE, OGRE | {"name": "Ogre · Chief", "at": "D3"}, LURKER, to="melee")
    else:
        await table.do("dn", "/encounter start rules:drn")
        first_scenario, *_ = (await table.suggest("dn", "/encounter start", "scenario", rules="drn")).values()
        await table.do("dn", "/encounter end")
        await table.do("dn", f'/encounter start scenario:"{first_scenario}"')
        await table.do("dn", "/encounter begin")
    await table.do("dn", "/macro save name:fireball dice:8d6")
    await table.do("dn", f"/macro save name:long dice:{'+'.join(['1d6'] * 40)}")
    actor, *_ = (await table.suggest("dn", "/move", "as")).values()
    labels_tried = []
    for command in table.bot.tree.walk_commands():
        parameters = command.parameters if isinstance(command, app_commands.Command) else []
        for parameter in parameters:
            if not parameter.autocomplete:
                continue
            name = parameter.display_name
            others = {
                other.display_name: FILLERS.get(other.type.name, "Ogre") for other in parameters if other.required
            }
            if any(other.display_name == "as" for other in parameters):
                others["as"] = actor
            others.pop(name, None)
            suggestions = await table.suggest("dn", f"/{command.qualified_name}", name, **others)
            suggestions |= await table.suggest("dn", f"/{command.qualified_name}", name, "c", **others)
            for label, value in suggestions.items():
                if label != value or "·" in label:
                    received = await values_received(table, "dn", command, others | {name: label})
                    assert received[name] == value, f"/{command.qualified_name} {name}:{label}"
                    labels_tried.append(label)
    assert "fireball · 8d6" in labels_tried
    assert any(label.endswith("…") for label in labels_tried)
    assert any("%" in label for label in labels_tried)


@pytest.mark.parametrize(
    ("dice", "faces", "total"),
    [
        ("fireball · 2d6", "3 4", 7),
        ("1+fireball · 2d6", "3 4", 8),
        ("2 · 3 · fireball · 2d6", "3 4", 42),
        ("fire2 · 1d4", "3", 3),
        ("fireball · 2", "3 4", 14),
        ("fireball · 1d6", "3 4 5", 35),
        ("2d6 · 2d6", "3 4 1 1", 14),
    ],
)
async def test_a_macros_label_rolls_it_once_and_any_other_dot_multiplies(table, dice, faces, total):
    await table.do("ana", "/macro save name:fireball dice:2d6")
    await table.do("ana", "/macro save name:fire2 dice:1d4")
    await table.restart()
    assert f"**{total}**" in (await table.do("ana", f'/roll dice:"{dice}" rolled:"{faces}"')).public


async def test_a_value_too_long_for_a_detail_is_its_own_label(table):
    await table.do("ana", "/macro save name:fireball dice:8d6")
    stem = "1+" * 45
    assert (await table.suggest("ana", "/roll", "dice", f"{stem}f"))[f"{stem}fireball"] == f"{stem}fireball"


async def test_a_label_still_works_after_its_detail_has_changed(table):
    await table.fight(ARIA, OGRE, OGRE | {"name": "Ogre · Chief", "at": "D3"})
    labels = {value: label for label, value in (await table.suggest("dn", "/dn damage", "target")).items()}
    for _ in range(2):
        await table.do("dn", f'/dn damage target:"{labels["Ogre · Chief"]}" amount:5')
    assert [(await table.of(name))["life"] for name in ("Ogre", "Ogre · Chief")] == [30, 20]


async def test_a_new_name_may_hold_the_separator(table):
    await table.fight(ARIA, OGRE)
    await table.do("dn", '/encounter add name:"Goblin · Chief" life:9 strike:9 damage:1d6')
    assert (await table.of("Goblin · Chief"))["life"] == 9


async def test_a_label_in_one_option_does_not_stop_the_suggestions_of_another(table):
    await table.fight(ARIA, OGRE)
    label, *_ = await table.suggest("dn", "/encounter options", "name", "pace")
    assert "live" in await table.suggest("dn", "/encounter options", "value", name=label)
