"""Decides where each term of a rule system's glossary is explained: once in a fight, when it first matters."""

from bot.rules.context import AnyContext


def mark_explanations(ctx: AnyContext) -> None:
    """Mark the step's events with the terms to explain under them, and note those in the fight.

    Only public events count, so that everybody gets each explanation, and none betrays a secret.
    """
    fight = ctx.fight
    unexplained = {term: entry for term, entry in ctx.system.glossary.items() if term not in fight.explained}
    for index, event in enumerate(ctx.events):
        if event.secret:
            continue
        terms = tuple(term for term, entry in unexplained.items() if entry.matters_for(event))
        if terms:
            ctx.events[index] = event.model_copy(update={"explains": terms})
            fight.explained += terms
            unexplained = {term: entry for term, entry in unexplained.items() if term not in terms}
