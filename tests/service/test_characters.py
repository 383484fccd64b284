"""Changes to a member's stored characters."""


async def test_a_character_cannot_be_renamed_to_the_name_of_another(table):
    await table.do("ana", "/character create name:Ash")
    await table.do("ana", "/character create name:Birch")
    assert "another character" in await table.refused("ana", "/character edit stat:name value:ash character:Birch")
    assert "Birch" in (await table.do("ana", "/character list")).private
