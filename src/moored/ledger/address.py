"""The address of a PostgreSQL ledger. No message may show its password, even where it is mistyped."""

import os
import re
from dataclasses import dataclass, field
from typing import Self

import psycopg
from psycopg.conninfo import conninfo_to_dict

from moored.errors import InputError

_FORM = "postgresql://USER:PASSWORD@HOST:PORT/DATABASE"
# Without these, a server that vanishes is waited for as long as the system's TCP cares to.
_PATIENCE = {
    "connect_timeout": "5",
    "keepalives_idle": "10",
    "keepalives_interval": "5",
    "keepalives_count": "3",
    "tcp_user_timeout": "15000",
    "application_name": "moored",
}


@dataclass(frozen=True, slots=True)
class PostgresAddress:
    parameters: dict[str, str] = field(repr=False)

    @classmethod
    def parse(cls, url: str) -> Self:
        unreadable = InputError(
            f"The ledger's address cannot be read. Write it as {_FORM}, with any @ / ? % or space in "
            "the password percent-encoded (@ is %40), or leave the password out and set PGPASSWORD."
        )
        # A stray @ or / in a password would make a part of it the host's or the database's name.
        if not re.fullmatch(r"postgres(?:ql)?://(?:[^@/]*@)?[^@]*", url):
            raise unreadable
        try:
            given = {name: str(value) for name, value in conninfo_to_dict(url).items()}
        except (psycopg.Error, UnicodeError):
            raise unreadable from None
        if not re.fullmatch(r"[0-9,]*", given.get("port", "")):
            raise unreadable
        return cls({**_PATIENCE, **given, "client_encoding": "utf8"})

    def __str__(self) -> str:
        user, host, port, database = (
            self.parameters.get(name, "") for name in ("user", "host", "port", "dbname")
        )
        return f"postgresql://{self.hidden(f'{user}@' if user else '')}{host}{port and ':'}{port}/{database}"

    def hidden(self, text: str) -> str:
        secrets = (*map(self.parameters.get, ("password", "sslpassword")), os.environ.get("PGPASSWORD"))
        for secret in filter(None, secrets):
            text = re.sub(rf"(?<!\w){re.escape(secret)}(?!\w)", "***", text)
        return text
