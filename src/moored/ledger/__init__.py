"""The ledger, in SQLite or PostgreSQL. All SQL lives here."""
