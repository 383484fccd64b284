-- No table changes. From here on `steps.events` may hold typed events, which an earlier release cannot read. This
-- raises the database's version, so that such a release refuses the file and does not drop those events.
SELECT 1;
