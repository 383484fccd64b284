"""All the SQL. Each function takes the connection, and runs inside one transaction of `Database.run`."""
