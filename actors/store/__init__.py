"""The store actor: everything kept in SQLite."""
