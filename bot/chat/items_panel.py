"""The Items panel: what a member's fighter carries and what is in the stash, and then what to do with one thing."""

from dataclasses import dataclass, replace
from typing import Any

from bot.chat import component_ids, controls
from bot.chat.component_ids import short_key
from bot.chat.controls import Choice, button, button_choice
from bot.chat.ids import items as ids
from bot.chat.markup import escape
from bot.chat.post import Control, Post, embed_post
from bot.rules import items
from bot.rules.belongings import Item, entry_of
from bot.rules.giving import gear, handing, lookalikes, using
from bot.rules.state import Fighter
from bot.rules.text import join_words
from bot.service.steps import Encounter

_MAX_LISTED = 6  # things in the text, for each holder; the menus have the rest
ASK = "ask"  # This goes before a verb of `ItemAction` that would destroy the thing.


@dataclass(frozen=True)
class Pack:
    """The things that one member can reach."""

    encounter: Encounter
    user: int
    fighter: Fighter | None  # the one of theirs that is in view

    @property
    def fighter_key(self) -> str:
        """What stands for the fighter in an id."""
        return short_key(self.fighter.name) if self.fighter else ""

    @property
    def has_stash(self) -> bool:
        """Whether there is a stash that the member may use."""
        return handing.can_reach_stash(self.encounter.fight, self.user)

    def things(self, *, in_stash: bool) -> dict[str, Item]:
        """Return the stash's things or the fighter's, by name, with its kit and its items counted together."""
        if in_stash:
            goods = handing.goods_of(self.encounter.fight, None) if self.has_stash else ()
        else:
            goods = (*self.fighter.belongings.items, *items.kit_left(self.fighter)) if self.fighter else ()
        return {item.name: item for item in items.by_name(goods)}


def build(pack: Pack, playable: list[Fighter], page: int = 0) -> Post:
    """Return the panel that lists the things. `playable` are all the fighters whose things the member may see here."""
    encounter = pack.encounter
    lines = []
    menus: dict[str, list[Choice]] = {}
    if pack.fighter:
        lines.append(_list_line(pack.fighter.name, pack.things(in_stash=False)))
        menus["Give, use or drop…"] = _thing_choices(pack, in_stash=False)
    if pack.has_stash:
        lines.append(_list_line("Stash", pack.things(in_stash=True)))
        menus["Take from the stash…"] = _thing_choices(pack, in_stash=True)
    menus["Someone else's items…"] = [
        button_choice(other.name, ids.Items.for_fight(encounter, fighter=short_key(other.name)))
        for other in playable
        if other is not pack.fighter
    ]
    rows = [
        controls.menu(placeholder, choices, ids.ItemMenu.for_fight(encounter, menu=index), page=page)
        for index, (placeholder, choices) in enumerate(menus.items())
    ]
    buttons = [button("Act", component_ids.Act.for_fight(encounter))]
    if controls.count_pages(*menus.values()) > 1:
        buttons.append(button("More choices", ids.Items.for_fight(encounter, fighter=pack.fighter_key, page=page + 1)))
    return embed_post("\n".join(lines) or "You have no fighter here, and so no items.", rows=[*rows, buttons])


def _list_line(holder: str, things: dict[str, Item]) -> str:
    words = [escape(items.describe(item)) for item in things.values()]
    return f"🎒 **{escape(holder)}**: {join_words(words, most=_MAX_LISTED) or 'nothing'}"


def _thing_choices(pack: Pack, *, in_stash: bool) -> list[Choice]:
    choices = []
    for item in pack.things(in_stash=in_stash).values():
        count = 0 if items.is_money(item) else 1
        view = ids.ItemView.for_fight(pack.encounter, **_about(pack, item, in_stash, count))
        choices.append(button_choice(items.describe(item), view))
    return choices


def _about(pack: Pack, item: Item, in_stash: bool, count: int) -> dict[str, Any]:
    """Return the fields of an `ItemComponent`."""
    return {"fighter": pack.fighter_key, "item": short_key(item.name), "in_stash": in_stash, "count": count}


def build_for_amount(pack: Pack, money: Item, *, in_stash: bool) -> Post:
    """Return the panel that asks how much of some money is meant, and offers to share it all out."""
    encounter = pack.encounter

    def amount_button(label: str, count: int) -> Control:
        view = ids.ItemView.for_fight(encounter, **_about(pack, money, in_stash, count))
        return button(f"{label} ({count:,})", view)

    about = _about(pack, money, in_stash, money.count)
    amounts = [amount_button("All", money.count)]
    others = [button("Back", ids.Items.for_fight(encounter, fighter=pack.fighter_key))]
    if share := handing.equal_share(encounter.fight, money.count):
        amounts.append(amount_button("A share", share))
        share_out = ids.ItemAction.for_fight(encounter, **about, held=money.count, verb="share")
        others.insert(0, button(f"Share out: {share:,} each", share_out))
    amounts.append(button("Other", ids.AskCount.for_fight(encounter, **about)))
    return embed_post(f"{_heading(pack, money, in_stash=in_stash)}\nHow much?", rows=[amounts, others])


def build_question(pack: Pack, item: Item, action: ids.ItemAction) -> Post:
    """Return the panel that asks before a thing is used up or dropped. `action` is the tap, whose verb starts `ASK`."""
    verb = action.verb.removeprefix(ASK)
    words = "drop" if verb == "drop" else "use up"
    things = escape(items.describe(Item(item.name, action.count)))
    buttons = [
        button(f"Yes, {words}", replace(action, verb=verb), style=controls.DANGER),
        button("Keep it", ids.Items.for_fight(pack.encounter, fighter=pack.fighter_key)),
    ]
    return embed_post(f"{words.capitalize()} **{things}**? It will be gone.", rows=[buttons])


def build_for_item(pack: Pack, item: Item, *, in_stash: bool, count: int, page: int = 0) -> Post:
    """Return the panel of what can be done with `count` of one thing."""
    encounter, fighter = pack.encounter, pack.fighter
    about = _about(pack, item, in_stash, count)

    def action(verb: str, to: Fighter | None = None) -> ids.ItemAction:
        return ids.ItemAction.for_fight(
            encounter, **about, held=item.count, verb=verb, to=short_key(to.name) if to else ""
        )

    receivers = [other for other in encounter.fight.in_sight() if other is not fighter and not other.unseen]
    is_money = items.is_money(item)
    ask = "" if is_money else ASK
    # Where there is a choice of how many, whatever moves the thing says how many it moves.
    amount = f" {count:,}" if item.count > 1 else ""
    buttons: list[Control] = []
    if in_stash:
        receivers = [other for other in receivers if other.in_party]
        if fighter:
            buttons.append(button(f"Take{amount}", action("give", fighter), style=controls.PRIMARY))
    elif fighter:
        receivers.sort(key=lambda other: other.side != fighter.side)
        if label := _use_label(item):
            buttons.append(button(label, action("use"), style=controls.PRIMARY))
        elif is_money:
            buttons.append(button(f"Spend{amount}", action("use")))
        elif not item.shelf and using.can_be_used_up(item):
            buttons.append(button("Use up", action(ASK + "use")))
        if pack.has_stash:
            buttons.append(button("To the stash", action("stash")))
        buttons.append(button("Drop", action(ask + "drop")))
    choices = [button_choice(f"Give to {other.name}", action("give", other)) for other in receivers]

    others = [button("Back", ids.Items.for_fight(encounter, fighter=pack.fighter_key))]
    if is_money and item.count > 1:
        others.insert(0, button("How much", ids.ItemView.for_fight(encounter, **_about(pack, item, in_stash, 0))))
    elif item.count > 1:
        others.insert(0, button("How many", ids.AskCount.for_fight(encounter, **about)))
    if controls.count_pages(choices) > 1:
        others.append(button("More choices", ids.ItemView.for_fight(encounter, **about, page=page + 1)))
    menu = controls.menu(f"Give{amount} to…", choices, ids.ItemMenu.for_fight(encounter, menu=0), page=page)
    return embed_post(_describe(pack, item, in_stash=in_stash, count=count), rows=[menu, buttons, others])


def _use_label(item: Item) -> str:
    """Return the label of the button that uses a thing by its rules, or "" if it has none, as a wand has not."""
    if item.charges:
        return ""
    if item.shelf in gear.GEAR_SHELVES:
        return "Take up" if item.shelf == "weapon" else "Put on"
    return "Drink" if item.shelf == "potion" else ""


def _heading(pack: Pack, item: Item, *, in_stash: bool) -> str:
    holder = pack.fighter.name if pack.fighter and not in_stash else "Stash"
    return f"🎒 **{escape(holder)}**: {escape(items.describe(item))}"


def _describe(pack: Pack, item: Item, *, in_stash: bool, count: int) -> str:
    encounter = pack.encounter
    lines = [_heading(pack, item, in_stash=in_stash)]
    if item.shelf:
        sheets = pack.encounter.system.sheets
        entry = entry_of(item, sheets.shelves[item.shelf])
        lines.append(escape(sheets.describe_entry(pack.encounter.fight, entry, pack.fighter)))
    elif lookalikes.apparent_shelf(item):
        lines.append("It has no rules. For one that has, ask the DN.")
    if pack.fighter and (change := gear.protection_if_worn(encounter.system, encounter.fight, pack.fighter, item)):
        stat, before, after = change
        outcome = f"stays {after}" if before == after else f"{before} → **{after}**"
        lines.append(f"If put on: {stat} {outcome}")
    if item.count > 1:
        lines.append(f"Chosen: **{count:,}**")
    return "\n".join(filter(None, lines))
