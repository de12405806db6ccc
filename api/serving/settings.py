"""The environment's variables, and the store and owner's token that follow from them."""

import os
import secrets
import sqlite3
from pathlib import Path
from typing import Annotated

from eventsourcing.persistence import PersistenceError
from platformdirs import user_data_path
from pydantic import Field, ValidationError, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict
from redis.asyncio.connection import parse_url

from services.errors import CannotRun
from services.store.application import Store
from services.store.move_to_postgres import check_not_half_moved
from services.store.sqlite import SQLiteStore
from services.store.sqlite_file import FILE_NAME, check_not_on_a_share

TOKEN_FILE = "owner-token"
_SHORTEST_TOKEN = 16


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="FOOTFALL_", env_ignore_empty=True)

    # Each description finishes the sentence "FOOTFALL_X must be...". The value itself is never shown.
    owner_token: str | None = Field(
        default=None, pattern=r"^[!-~]{16,}$", description="16 characters or more, in ASCII and without spaces"
    )
    database_url: Annotated[str, Field(pattern=r"^postgres(ql)?://")] | None = Field(
        default=None, description="a URL such as postgresql://user:password@host:port/db"
    )
    redis_url: str | None = Field(default=None, description="a URL such as redis://host:port/0")
    public_url: Annotated[str, Field(pattern=r"^https?://[^\s/?#@]+/?$")] | None = Field(
        default=None, description="an address such as https://footfall.example.org:8443, with no path"
    )
    discord_api: str = Field(
        default="https://discord.com/api/v10",
        pattern=r"^https?://[^\s?#]+$",
        description="an address such as https://discord.com/api/v10",
    )
    data: Path = Field(default_factory=lambda: user_data_path("footfall", appauthor=False))

    @classmethod
    def read(cls, data: Path | None) -> "Settings":
        try:
            return cls(data=data) if data else cls()
        except ValidationError as error:
            name = str(error.errors()[0]["loc"][0])
            raise CannotRun(f"FOOTFALL_{name.upper()} must be {cls.model_fields[name].description}.") from None

    @field_validator("redis_url")
    @classmethod
    def _redis_can_read_it(cls, url: str | None) -> str | None:
        if url:
            parse_url(url)
        return url

    @field_validator("public_url")
    @classmethod
    def _ends_with_a_slash(cls, url: str | None) -> str | None:
        return url and f"{url.removesuffix('/')}/"

    @property
    def sqlite_file(self) -> Path:
        return self.data / FILE_NAME

    def existing_sqlite_file(self) -> Path:
        check_not_on_a_share(self.data)
        if not self.sqlite_file.is_file():
            raise CannotRun(f"There is no Footfall store in {self.data}. Name its folder with --data.")
        return self.sqlite_file

    def open_store(self) -> Store:
        store = self.open_postgres(self.database_url) if self.database_url else self.open_sqlite()
        check_not_half_moved(store)
        return store

    def open_sqlite(self) -> Store:
        try:
            self._make_data_folder()
            return SQLiteStore(self.sqlite_file)
        except (OSError, sqlite3.Error, PersistenceError) as error:
            raise self._unusable(error) from error

    @staticmethod
    def open_postgres(url: str) -> Store:
        try:
            import psycopg

            from services.store.postgres import PostgresStore
        except ImportError:
            raise CannotRun(
                "FOOTFALL_DATABASE_URL is set, but the driver for PostgreSQL is not installed. In Footfall's folder,"
                " run `make postgres`, or give '.[postgres]' to pip, pipx or uv."
            ) from None
        try:
            return PostgresStore(url)
        except psycopg.ProgrammingError:
            # psycopg's message may quote the URL with its password, so it is not shown.
            raise CannotRun("FOOTFALL_DATABASE_URL is not a valid URL. Percent-encode the password.") from None
        except (psycopg.Error, PersistenceError) as error:
            raise CannotRun(f"Cannot use PostgreSQL: {str(error).splitlines()[0]}") from error

    def find_owner_token(self) -> str:
        if self.owner_token:
            return self.owner_token
        if self.database_url:
            raise CannotRun("With PostgreSQL, set FOOTFALL_OWNER_TOKEN to 16 characters or more, on every node.")
        path = self.data / TOKEN_FILE
        try:
            self._make_data_folder()
            if not path.exists():
                with open(path, "x", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
                    file.write(secrets.token_urlsafe(24) + "\n")
            token = path.read_text().strip()
        except OSError as error:
            raise self._unusable(error) from error
        if len(token) < _SHORTEST_TOKEN:
            raise CannotRun(f"The token in {path} is too short. Delete the file, and a new one is made.")
        return token

    def _make_data_folder(self) -> None:
        check_not_on_a_share(self.data)
        self.data.mkdir(mode=0o700, parents=True, exist_ok=True)

    def _unusable(self, error: Exception) -> CannotRun:
        cause = error.strerror if isinstance(error, OSError) else error
        return CannotRun(f"Cannot use the data folder {self.data} ({cause}). Choose another with --data.")
