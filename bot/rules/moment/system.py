"""Moment as a `System`: which function answers each of the protocols' methods."""

from bot.rules import commands, data
from bot.rules.api import Choices, Sheets, Spans, System, Turns
from bot.rules.moment import (
    card,
    checks,
    creation,
    gear,
    magic,
    management,
    movement,
    odds,
    offers,
    parley,
    phases,
    plans,
    sheet,
    strike,
    tactics,
    values,
    wording,
)
from bot.rules.moment.state import CONDITIONS, PHASES, MomentFight, MomentFighter
from bot.rules.moment.switches import PRESETS, SWITCHES


class MomentSheets(Sheets[MomentFight, MomentFighter]):
    """Full characters, the short blocks of monsters and companions, and their gear."""

    sheet_type = sheet.Character
    starter = creation.STARTER
    keys = sheet.KEYS
    score_names = gear.CAPABILITIES
    creation_methods = creation.METHODS
    modifier_stats = gear.STATS
    fighter_stats = values.RUNNING
    shelves = gear.SHELVES
    learnable_shelves = ("learned", "spell")

    parse = staticmethod(sheet.read_sheet)
    new_character = staticmethod(creation.make)
    validate_import = staticmethod(creation.validate_import)
    equip = staticmethod(creation.equip)
    create_fighter = staticmethod(values.enter)
    refresh = staticmethod(values.refresh)
    set_fighter_stat = staticmethod(values.set_running)
    card = staticmethod(card.card)
    check_names = staticmethod(checks.checkable)
    roll_check = staticmethod(checks.check)


class MomentTurns(Turns[MomentFight, MomentFighter]):
    """Six phases, in each of which the Party acts and then the Foes."""

    spans = Spans("phase", "moment")
    skip_targets = PHASES

    begin = staticmethod(phases.begin)
    awaited = staticmethod(phases.awaited)
    finish = staticmethod(phases.done)
    advance = staticmethod(phases.advance)
    skip = staticmethod(phases.skip)
    stage = staticmethod(phases.stage)


class MomentChoices(Choices[MomentFight, MomentFighter]):
    """The offers, odds, plans and tactics of each phase."""

    plan_fallbacks = {
        1: ("potion", "drink a potion"),
        2: ("bind", "bind my wound"),
        3: ("reload", "reload"),
        4: ("rally", "rally"),
    }

    dn_offers = staticmethod(offers.for_dn)
    in_range = staticmethod(offers.in_range)
    suggestions = staticmethod(offers.words)
    offers = staticmethod(offers.offers)
    chances = staticmethod(odds.chances)
    movement = staticmethod(movement.allowance)
    validate_plan = staticmethod(plans.validate_plan)
    next_plan_part = staticmethod(plans.follow)
    tactic_commands = staticmethod(tactics.tactic_commands)
    default_tactic = staticmethod(tactics.usual_tactic)


class MomentSystem(System[MomentFight, MomentFighter]):
    """The Moment rules."""

    key = "moment"
    title = "Moment"
    round_name = "Moment"
    life_name = "Life Force"
    fight_type = MomentFight
    sheets = MomentSheets()
    turns = MomentTurns()
    choices = MomentChoices()
    acts = {
        commands.Parley: parley.parley,
        commands.Strike: strike.strike,
        commands.Move: movement.move,
        commands.Defend: movement.defend,
        commands.Cast: magic.cast,
        commands.Manage: management.manage,
    }
    dn_commands = {
        commands.Morale: checks.call_morale,
        commands.Ambush: parley.ambush,
        commands.AnswerParley: parley.answer,
    }
    messages = wording.MESSAGES
    deeds = wording.DEEDS
    own_switches = SWITCHES
    presets = PRESETS
    conditions = CONDITIONS
    scenarios = data.load_scenarios(__package__)
    guide = (
        "A round is a Moment of six phases: Parley, Missile, Movement, Melee, Magic, Management.",
        "In each the Party acts, then the Foes. Whoever has nothing to do is not waited for.",
        "You have one strike a Moment. It hits if the d20 is no higher than the number needed.",
        "/parley speaks, /strike shoots or swings, /move moves, /cast casts, /defend defends, /manage does the rest.",
    )

    board_notes = staticmethod(card.notes)
    json_figures = staticmethod(card.figures)
