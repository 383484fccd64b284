"""The ids of the buttons, menus and forms of narration and speech."""

from dataclasses import dataclass

from bot.chat.component_ids import ComponentId, FightComponent


@dataclass(frozen=True)
class Say(FightComponent):
    """The button that opens the form for speech. It is never stale."""

    action = "say"


@dataclass(frozen=True)
class Narrate(FightComponent):
    """The button that opens the DN's form for narration. It is never stale."""

    action = "narrate"


@dataclass(frozen=True)
class PostForm(ComponentId):
    """The form for a new post."""

    action = "postform"
    is_speech: bool


@dataclass(frozen=True)
class RetryPost(ComponentId):
    """The button that opens a form with words that were refused."""

    action = "postretry"
    interaction: int  # the one that was refused


@dataclass(frozen=True)
class PostMenu(ComponentId):
    """The menu of posts, or the choice in it that turns to older ones."""

    action = "posts"
    before: int = 0  # The page is of the posts that are older than the one with this id.


@dataclass(frozen=True)
class CorrectPost(ComponentId):
    """The button that opens a form with a post's text."""

    action = "postedit"
    post: int


@dataclass(frozen=True)
class CorrectionForm(ComponentId):
    """The form that corrects a post."""

    action = "postedited"
    post: int


@dataclass(frozen=True)
class WithdrawPost(ComponentId):
    """The button that deletes a post."""

    action = "postdelete"
    post: int
