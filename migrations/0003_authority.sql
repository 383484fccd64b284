-- The member who added an entry. It is NULL for one that is older than this column, or whose author erased their data.
ALTER TABLE library ADD COLUMN author INTEGER;
-- These cover their queries, which would otherwise have to read through every entry's text.
CREATE INDEX library_authors ON library (guild, rules, shelf, key, author) WHERE author IS NOT NULL;
CREATE INDEX library_by_author ON library (author) WHERE author IS NOT NULL;

-- The fight whose DN a roll was made for, or 0 if there is none. Whoever is handed that fight's seat may read the roll.
ALTER TABLE secret_rolls ADD COLUMN encounter INTEGER NOT NULL DEFAULT 0;
-- Both ids are those of interactions, which grow with time, so this finds the channel's newest fight as of each roll.
UPDATE secret_rolls SET encounter = coalesce((
    SELECT max(encounters.id) FROM encounters
    WHERE encounters.guild = secret_rolls.guild AND encounters.channel = secret_rolls.channel
        AND encounters.id < secret_rolls.id
), 0);
