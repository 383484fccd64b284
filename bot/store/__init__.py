"""All the SQL.

The functions that query the tables take the connection, `sql`, as their first argument, and never commit. Pass one to a
method of `database.Database`, which supplies the connection and the transaction: `await db.read(boards.get_board,
1234)`. The tables are described in `migrations/`.
"""
