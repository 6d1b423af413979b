"""The record types, the SQLite schema, its migrations and every SQL statement."""
