"""Saving, replacing and deleting macros."""


async def test_a_member_has_at_most_a_hundred_macros_and_can_still_change_one(table):
    saves = await table.together(*[("ana", f"/macro save name:zap_{number} dice:1") for number in range(100)])
    assert all(outcome.ok for outcome in saves)
    assert "100 macros" in await table.refused("ana", "/macro save name:more dice:1")
    await table.do("ana", "/macro save name:zap_0 dice:2")


async def test_the_start_of_a_name_deletes_no_macro(table):
    await table.do("ana", "/macro save name:fireball dice:8d1")
    await table.refused("ana", "/macro delete name:fire")
    assert "**8**" in (await table.do("ana", "/roll dice:fireball")).public
