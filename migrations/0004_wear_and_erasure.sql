-- What the ends of its latest fights did to a character's wear, oldest first.
ALTER TABLE characters ADD COLUMN wear_log TEXT NOT NULL DEFAULT '[]';

-- The interaction behind a tap. It becomes the step's token when the tap is undone and then made again.
ALTER TABLE steps ADD COLUMN interaction TEXT;

-- The servers that the bot has been removed from.
CREATE TABLE departures (guild INTEGER PRIMARY KEY, at REAL NOT NULL);

-- The erasures that have been asked for and are not finished, so that a restart finishes them.
CREATE TABLE server_erasures (guild INTEGER PRIMARY KEY);
CREATE TABLE member_erasures (
    user INTEGER PRIMARY KEY,
    username TEXT NOT NULL,
    guild INTEGER NOT NULL,               -- where they asked; 0 in a direct message
    encounter INTEGER,                    -- the fight that is being rewritten
    survey TEXT                           -- what was found of the member in it, before any of it was rewritten
);

CREATE INDEX IF NOT EXISTS secret_rolls_by_guild ON secret_rolls (guild);
