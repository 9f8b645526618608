from tests.ledger.databases import either_database, new_postgres, postgres

__all__ = ["either_database", "new_postgres", "postgres"]
