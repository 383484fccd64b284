CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;

CREATE TABLE campaigns (guild INTEGER PRIMARY KEY, settings TEXT NOT NULL);

CREATE TABLE encounters (
    id INTEGER PRIMARY KEY,               -- the interaction that started it, so it is unique across hosts
    guild INTEGER NOT NULL,
    channel INTEGER NOT NULL,
    rules TEXT NOT NULL,
    seq INTEGER NOT NULL,                 -- its newest step
    shown INTEGER NOT NULL,               -- its newest step that changed the board
    depth INTEGER NOT NULL,               -- its current snapshot
    bound TEXT NOT NULL DEFAULT '{}',     -- usernames from the scenario, to members; undo leaves these alone
    carried TEXT NOT NULL DEFAULT '{}',   -- the wear written back at its end, so that undo can take it off
    due_at REAL,
    remind_at REAL,
    ended_at REAL
);
CREATE INDEX encounters_by_channel ON encounters (guild, channel, id);
CREATE UNIQUE INDEX one_fight_a_channel ON encounters (guild, channel) WHERE ended_at IS NULL;
CREATE INDEX deadlines ON encounters (coalesce(remind_at, due_at)) WHERE due_at IS NOT NULL;

-- A stack: each step pushes, undo pops, and the oldest fall off.
CREATE TABLE snapshots (
    encounter INTEGER NOT NULL REFERENCES encounters ON DELETE CASCADE,
    depth INTEGER NOT NULL,
    seq INTEGER NOT NULL,                 -- the step that made it
    format INTEGER NOT NULL,
    state BLOB NOT NULL,                  -- zlib-compressed JSON
    PRIMARY KEY (encounter, depth)
);

CREATE TABLE steps (
    encounter INTEGER NOT NULL REFERENCES encounters ON DELETE CASCADE,
    seq INTEGER NOT NULL,
    token TEXT,                           -- the interaction or button behind it: a repeat cannot be stored
    user INTEGER NOT NULL,
    at REAL NOT NULL,
    command TEXT NOT NULL,
    faces TEXT NOT NULL,
    events TEXT NOT NULL,
    takes_back INTEGER NOT NULL,
    undone INTEGER NOT NULL DEFAULT 0,
    posted INTEGER NOT NULL,
    PRIMARY KEY (encounter, seq),
    UNIQUE (encounter, token)
);
CREATE INDEX unposted ON steps (encounter, seq) WHERE posted = 0;

CREATE TABLE boards (
    encounter INTEGER PRIMARY KEY REFERENCES encounters ON DELETE CASCADE,
    message INTEGER,
    seq INTEGER NOT NULL,                 -- the step that it shows
    window INTEGER NOT NULL,
    called TEXT NOT NULL,                 -- who has been pinged in that window
    stale INTEGER                         -- the board before it, until that has been deleted
);

-- Who appears in which encounter, so that a member's data can be found and erased.
CREATE TABLE seats (
    user INTEGER NOT NULL,
    encounter INTEGER NOT NULL REFERENCES encounters ON DELETE CASCADE,
    PRIMARY KEY (user, encounter)
) WITHOUT ROWID;
CREATE INDEX seats_by_encounter ON seats (encounter);

CREATE TABLE characters (
    guild INTEGER NOT NULL,
    id TEXT NOT NULL,
    owner INTEGER NOT NULL,
    rules TEXT NOT NULL,
    sheet TEXT NOT NULL,
    wear TEXT NOT NULL,
    chosen INTEGER NOT NULL,              -- the owner's highest is the one in use
    PRIMARY KEY (guild, id)
);
CREATE INDEX characters_by_owner ON characters (owner, guild);

CREATE TABLE library (
    guild INTEGER NOT NULL,
    rules TEXT NOT NULL,
    shelf TEXT NOT NULL,
    key TEXT NOT NULL,
    entry TEXT NOT NULL,
    PRIMARY KEY (guild, rules, shelf, key)
);

CREATE TABLE macros (
    user INTEGER NOT NULL,
    name TEXT NOT NULL,
    dice TEXT NOT NULL,
    PRIMARY KEY (user, name)
) WITHOUT ROWID;

CREATE TABLE wants_dms (user INTEGER PRIMARY KEY);

CREATE TABLE secret_rolls (
    id INTEGER PRIMARY KEY,
    guild INTEGER NOT NULL,
    channel INTEGER NOT NULL,
    user INTEGER NOT NULL,
    mode TEXT NOT NULL,
    text TEXT NOT NULL,
    at REAL NOT NULL,
    dn INTEGER NOT NULL,                  -- whom it was rolled for; 0 if there was no fight
    revealed INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX secret_rolls_by_user ON secret_rolls (user, id);
CREATE INDEX secret_rolls_by_age ON secret_rolls (at);
