"""Posts, which are narration and speech, and the pictures and portraits that go with them.

Every picture belongs to one post or one encounter, and is deleted with it, so none can be left behind.
"""

import json
from collections.abc import Iterable, Sequence
from dataclasses import astuple, dataclass, fields, replace
from typing import Any, NamedTuple

from bot.store.database import Sql
from bot.store.encounters import DuplicateAction

MAX_PARTY_POSTS = 10_000  # A party keeps its newest.
MAX_OTHER_POSTS = 1000  # A server keeps this many of those that are no party's, so that they can be corrected.
_POSTS_SEARCHED = 500  # for the names of those who have spoken


@dataclass(frozen=True)
class PostRow:
    """A row of `posts`, with its fields in the order of the columns."""

    id: int  # the id of the interaction that made it
    guild: int
    party: int | None  # the id of the party whose journal it is in
    seq: int  # It comes after the party's step of this number, and before the next.
    channel: int
    author: int
    at: float  # a Unix timestamp
    by_dn: bool
    speaker: str  # empty for narration
    edited: bool = False
    is_aside: bool = False  # it was made in a private thread that is not one of the party's own channels
    attachment: str = ""  # the name of the picture or portrait on its first message
    messages: tuple[int, ...] = ()  # the ids of the messages that show it
    rolls: tuple[str, ...] = ()  # what each of the text's inline dice came to, such as "1d20 (14) + 5 = 19"
    text: str = ""  # as it was typed, with its Markdown and its [[dice]]


class PortraitRow(NamedTuple):
    """A row of `portraits`."""

    encounter: int
    key: str
    name: str
    author: int
    content: bytes


_POST_VALUES = ", ".join("?" for _ in fields(PostRow))
# This is the condition of the index `posts_with_pictures`.
_HAS_PICTURE = "attachment != '' AND speaker = ''"


def _to_post(row: Sequence[Any]) -> PostRow:
    *columns, messages, rolls, text = row
    post = PostRow(*columns)
    return replace(post, messages=tuple(json.loads(messages)), rolls=tuple(json.loads(rolls)), text=text)


# Posts


def insert_post(sql: Sql, post: PostRow, picture: bytes | None = None) -> None:
    """Store a post and its picture, with no regard to the limits. Raise `DuplicateAction` if its id is taken."""
    *columns, messages, rolls, text = astuple(post)
    values = (*columns, json.dumps(messages), json.dumps(rolls), text)
    if not sql.execute(f"INSERT OR IGNORE INTO posts VALUES ({_POST_VALUES})", values).rowcount:
        raise DuplicateAction
    if picture:
        sql.execute("INSERT INTO post_pictures VALUES (?, ?)", (post.id, picture))


def delete_oldest_posts(sql: Sql, guild: int, party: int | None) -> int:
    """Delete the posts that a party has past its limit, or a server outside its parties, and return how many."""
    if party:
        oldest = "SELECT id FROM posts WHERE party = ? ORDER BY seq DESC, id DESC LIMIT -1 OFFSET ?"
        values = (party, MAX_PARTY_POSTS)
    else:
        oldest = "SELECT id FROM posts WHERE guild = ? AND party IS NULL ORDER BY id DESC LIMIT -1 OFFSET ?"
        values = (guild, MAX_OTHER_POSTS)
    return sql.execute(f"DELETE FROM posts WHERE id IN ({oldest})", values).rowcount


def get_post(sql: Sql, guild: int, post_id: int) -> PostRow | None:
    row = sql.execute("SELECT * FROM posts WHERE id = ? AND guild = ?", (post_id, guild)).fetchone()
    return _to_post(row) if row else None


def get_post_of_message(sql: Sql, guild: int, channel: int, message: int) -> PostRow | None:
    """Return the post that a message shows, or shows part of."""
    shows = "EXISTS (SELECT 1 FROM json_each(messages) WHERE value = ?)"
    query = f"SELECT * FROM posts WHERE guild = ? AND channel = ? AND {shows} ORDER BY id DESC LIMIT 1"
    row = sql.execute(query, (guild, channel, message)).fetchone()
    return _to_post(row) if row else None


def list_channel_posts(
    sql: Sql, guild: int, channel: int, *, author: int | None, before: int, limit: int
) -> list[PostRow]:
    """Return a channel's newest posts whose ids are less than `before`, newest first. `author` None is anyone."""
    query = (
        "SELECT * FROM posts WHERE guild = ?1 AND channel = ?2 AND id < ?3 AND (?4 IS NULL OR author = ?4)"
        " ORDER BY id DESC LIMIT ?5"
    )
    return [_to_post(row) for row in sql.execute(query, (guild, channel, before, author, limit))]


def list_party_posts(sql: Sql, party: int, after: PostRow | None = None, limit: int = 100) -> list[PostRow]:
    """Return the batch of a party's posts that follows `after`, or the first batch, in the order of the journal."""
    seq, post_id = (after.seq, after.id) if after else (-1, 0)
    query = "SELECT * FROM posts WHERE party = ? AND (seq, id) > (?, ?) ORDER BY seq, id LIMIT ?"
    return [_to_post(row) for row in sql.execute(query, (party, seq, post_id, limit))]


def list_dn_speakers(sql: Sql, guild: int, channel: int) -> list[str]:
    """Return the names that a DN has spoken under in a channel's latest posts, the most recent first."""
    query = "SELECT speaker, by_dn FROM posts WHERE guild = ? AND channel = ? ORDER BY id DESC LIMIT ?"
    rows = sql.execute(query, (guild, channel, _POSTS_SEARCHED))
    return list(dict.fromkeys(speaker for speaker, by_dn in rows if speaker and by_dn))


def has_encounter(sql: Sql, guild: int, encounter_id: int) -> bool:
    """Return whether a party or fight is still the server's."""
    row = sql.execute("SELECT 1 FROM encounters WHERE id = ? AND guild = ?", (encounter_id, guild)).fetchone()
    return row is not None


def set_messages(sql: Sql, post_id: int, messages: Sequence[int]) -> None:
    """Record which messages show a post."""
    sql.execute("UPDATE posts SET messages = ? WHERE id = ?", (json.dumps(messages), post_id))


def correct_post(sql: Sql, post_id: int, text: str) -> None:
    """Replace a post's text, and mark it as edited."""
    sql.execute("UPDATE posts SET text = ?, edited = 1 WHERE id = ?", (text, post_id))


def delete_post(sql: Sql, post_id: int) -> None:
    sql.execute("DELETE FROM posts WHERE id = ?", (post_id,))


# Pictures


def get_picture(sql: Sql, post_id: int) -> bytes | None:
    """Return the picture of a post, or None if it has none or that has been freed."""
    row = sql.execute("SELECT content FROM post_pictures WHERE post = ?", (post_id,)).fetchone()
    return row[0] if row else None


def count_picture_bytes(sql: Sql, guild: int) -> int:
    """Return the size of all of a server's pictures and portraits."""
    pictures = f"post_pictures JOIN posts ON id = post WHERE guild = ? AND {_HAS_PICTURE}"
    portraits = "portraits JOIN encounters ON id = encounter WHERE guild = ?"
    sizes = (sql.execute(f"SELECT total(length(content)) FROM {rows}", (guild,)) for rows in (pictures, portraits))
    return sum(int(size.fetchone()[0]) for size in sizes)


def delete_older_pictures(sql: Sql, guild: int, party: int | None) -> int:
    """Delete the older half of the pictures of a party's posts, or with None of a server's, and return how many."""
    query = (
        f"SELECT post FROM post_pictures JOIN posts ON id = post WHERE guild = ?1 AND {_HAS_PICTURE}"
        " AND (?2 IS NULL OR party = ?2) ORDER BY post DESC"
    )
    newest_first = [(post_id,) for (post_id,) in sql.execute(query, (guild, party))]
    older = newest_first[len(newest_first) // 2 :]
    sql.executemany("DELETE FROM post_pictures WHERE post = ?", older)
    return len(older)


# Portraits


def save_portrait(sql: Sql, portrait: PortraitRow) -> None:
    """Store a portrait in place of any with its key, with no regard to the limits."""
    sql.execute("INSERT OR REPLACE INTO portraits VALUES (?, ?, ?, ?, ?)", portrait)


def delete_portrait(sql: Sql, encounter_id: int, key: str) -> bool:
    """Delete a portrait, and return whether there was one."""
    return bool(sql.execute("DELETE FROM portraits WHERE encounter = ? AND key = ?", (encounter_id, key)).rowcount)


def delete_ended_portraits(sql: Sql, guild: int, ended_before: float) -> None:
    """Delete the portraits of a server's fights and parties that had ended by this Unix timestamp."""
    ended = "SELECT id FROM encounters WHERE guild = ? AND ended_at <= ?"
    sql.execute(f"DELETE FROM portraits WHERE encounter IN ({ended})", (guild, ended_before))


def outdate_board(sql: Sql, encounter_id: int) -> None:
    """Have a board drawn again, since a token on its map may have changed."""
    sql.execute("UPDATE boards SET seq = -1 WHERE encounter = ?", (encounter_id,))


def get_portrait_names(sql: Sql, encounter_id: int) -> dict[str, str]:
    """Return the name of each of an encounter's portraits, by its key."""
    return dict(sql.execute("SELECT key, name FROM portraits WHERE encounter = ? ORDER BY key", (encounter_id,)))


def get_portraits(sql: Sql, encounter_id: int, keys: Iterable[str]) -> list[PortraitRow]:
    """Return those of an encounter's portraits that have these keys, in the same order."""
    query = "SELECT * FROM portraits WHERE encounter = ? AND key = ?"
    rows = [sql.execute(query, (encounter_id, key)).fetchone() for key in keys]
    return [PortraitRow(*row) for row in rows if row]
