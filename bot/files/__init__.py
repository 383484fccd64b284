"""The files that users write and get: bytes to plain tables, and back."""
