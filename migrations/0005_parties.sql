-- A party is an encounter that lasts through all of its fights. Its `channel` is where its board is, which a fight
-- without the party may share.
ALTER TABLE encounters ADD COLUMN is_party INTEGER NOT NULL DEFAULT 0;
DROP INDEX one_fight_a_channel;
CREATE UNIQUE INDEX one_fight_a_channel ON encounters (guild, channel) WHERE ended_at IS NULL AND NOT is_party;

-- The channels in which a party plays. A disbanded party keeps them until another takes them, so that undo finds it.
CREATE TABLE party_channels (
    guild INTEGER NOT NULL,
    channel INTEGER NOT NULL,
    party INTEGER NOT NULL REFERENCES encounters ON DELETE CASCADE,
    PRIMARY KEY (guild, channel)
) WITHOUT ROWID;
CREATE INDEX party_channels_by_party ON party_channels (party);

-- The message and the deadline of each called check. The call itself is in its encounter's state, under `key`.
CREATE TABLE call_posts (
    encounter INTEGER NOT NULL REFERENCES encounters ON DELETE CASCADE,
    key TEXT NOT NULL,
    channel INTEGER NOT NULL,
    due_at REAL,
    message INTEGER,
    digest TEXT NOT NULL DEFAULT '',  -- of what the message shows
    PRIMARY KEY (encounter, key)
) WITHOUT ROWID;
CREATE INDEX call_deadlines ON call_posts (due_at) WHERE due_at IS NOT NULL;

-- Where a party's step is told, and where its board's message is. 0 stands for the encounter's own channel.
ALTER TABLE steps ADD COLUMN channel INTEGER NOT NULL DEFAULT 0;
ALTER TABLE boards ADD COLUMN channel INTEGER NOT NULL DEFAULT 0;

-- Its items and experience, as JSON.
ALTER TABLE characters ADD COLUMN belongings TEXT NOT NULL DEFAULT '{}';
-- The party that it is in, or 0. Only that party's steps then write to the row, which shows the party's state.
ALTER TABLE characters ADD COLUMN party INTEGER NOT NULL DEFAULT 0;
CREATE INDEX characters_by_party ON characters (party) WHERE party != 0;

-- A draft is an encounter that its DN prepares in private. It is in no channel, so its `channel` is 0.
ALTER TABLE encounters ADD COLUMN draft_of INTEGER NOT NULL DEFAULT 0;
-- A copy of the name in a draft's state, so that drafts can be listed without being loaded.
ALTER TABLE encounters ADD COLUMN draft_name TEXT NOT NULL DEFAULT '';
CREATE INDEX drafts_by_dn ON encounters (draft_of, guild) WHERE draft_of != 0;
DROP INDEX one_fight_a_channel;
CREATE UNIQUE INDEX one_fight_a_channel ON encounters (guild, channel)
    WHERE ended_at IS NULL AND NOT is_party AND NOT draft_of;

-- The large fields of an encounter's states, each stored once. `snapshots.state` holds the other fields.
CREATE TABLE snapshot_parts (
    encounter INTEGER NOT NULL REFERENCES encounters ON DELETE CASCADE,
    digest TEXT NOT NULL,
    name TEXT NOT NULL,
    packed BLOB NOT NULL,                 -- zlib-compressed JSON
    PRIMARY KEY (encounter, digest)
);
-- The digests of a snapshot's parts, with spaces between them.
ALTER TABLE snapshots ADD COLUMN parts TEXT NOT NULL DEFAULT '';
-- This covers the triggers' query, which would otherwise have to read through every snapshot's state.
CREATE INDEX snapshots_with_parts ON snapshots (encounter, parts) WHERE parts != '';
CREATE TRIGGER free_parts_on_delete AFTER DELETE ON snapshots WHEN old.parts != '' BEGIN
    DELETE FROM snapshot_parts WHERE encounter = old.encounter AND instr(old.parts, digest) AND NOT EXISTS (
        SELECT 1 FROM snapshots WHERE encounter = old.encounter AND parts != '' AND instr(parts, digest)
    );
END;
CREATE TRIGGER free_parts_on_update AFTER UPDATE OF parts ON snapshots WHEN old.parts != new.parts BEGIN
    DELETE FROM snapshot_parts WHERE encounter = old.encounter AND instr(old.parts, digest) AND NOT EXISTS (
        SELECT 1 FROM snapshots WHERE encounter = old.encounter AND parts != '' AND instr(parts, digest)
    );
END;

-- Narration and speech. A post is no step, so undo leaves it alone.
CREATE TABLE posts (
    id INTEGER PRIMARY KEY,               -- the interaction that made it
    guild INTEGER NOT NULL,
    party INTEGER REFERENCES encounters ON DELETE CASCADE,  -- NULL if it is no party's, and so in no journal
    seq INTEGER NOT NULL,                 -- the party's newest step when it was posted
    channel INTEGER NOT NULL,
    author INTEGER NOT NULL,
    at REAL NOT NULL,
    by_dn INTEGER NOT NULL,
    speaker TEXT NOT NULL,                -- empty for narration
    edited INTEGER NOT NULL,
    is_aside INTEGER NOT NULL,            -- it is in a private thread that is not one of the party's own channels
    attachment TEXT NOT NULL,             -- the name of the file on its first message, if there is one
    messages TEXT NOT NULL,               -- JSON: the ids of the messages that show it
    rolls TEXT NOT NULL,                  -- JSON: what each of its inline dice came to
    text TEXT NOT NULL
);
CREATE INDEX posts_by_party ON posts (party, seq, id);
CREATE INDEX posts_by_channel ON posts (guild, channel, id);
CREATE INDEX posts_by_author ON posts (author);
CREATE INDEX posts_of_no_party ON posts (guild, id) WHERE party IS NULL;
CREATE INDEX posts_with_pictures ON posts (guild, party) WHERE attachment != '' AND speaker = '';

-- Each picture belongs to one row, and goes with it.
CREATE TABLE post_pictures (
    post INTEGER PRIMARY KEY REFERENCES posts ON DELETE CASCADE,
    content BLOB NOT NULL                 -- WebP
);
CREATE TABLE portraits (
    encounter INTEGER NOT NULL REFERENCES encounters ON DELETE CASCADE,  -- a party, or a fight without one
    key TEXT NOT NULL,                    -- "character:" and a character's id, or "name:" and a folded name
    name TEXT NOT NULL,
    author INTEGER NOT NULL,              -- who uploaded it
    content BLOB NOT NULL,                -- JPEG
    PRIMARY KEY (encounter, key)
);
CREATE INDEX portraits_by_author ON portraits (author);
