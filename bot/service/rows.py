"""The store's row types that the service hands to the layers above it, which may not import the store."""

from bot.store.boards import BoardRow
from bot.store.call_posts import CallPostRow
from bot.store.characters import CharacterRow
from bot.store.drafts import DraftEntry
from bot.store.encounters import EncounterRow, StepRow

__all__ = ["BoardRow", "CallPostRow", "CharacterRow", "DraftEntry", "EncounterRow", "StepRow"]
