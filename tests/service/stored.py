"""Looking at a table's database from outside the bot."""

import sqlite3
import zlib
from contextlib import closing
from pathlib import Path


def run_sql(table, statement, *values):
    """Run one statement on the table's database, and return its rows."""
    with closing(sqlite3.connect(table.settings.db, isolation_level=None)) as sql:
        return sql.execute(statement, values).fetchall()


def stored_bytes(table):
    """Return every byte of the database and its write-ahead log, and every snapshot unpacked, in lower case."""
    files = [Path(f"{table.settings.db}{suffix}") for suffix in ("", "-wal")]
    packed = "SELECT state FROM snapshots UNION ALL SELECT packed FROM snapshot_parts"
    states = [zlib.decompress(state) for (state,) in run_sql(table, packed)]
    return b"\n".join([*(file.read_bytes() for file in files if file.exists()), *states]).lower()


def is_stored(table, value):
    """Return whether some text, or an id as text or as SQLite's integer, is anywhere in `stored_bytes`."""
    forms = [str(value).encode()]
    if isinstance(value, int):
        forms.append(value.to_bytes(8))
    everything = stored_bytes(table)
    return any(form.lower() in everything for form in forms)
