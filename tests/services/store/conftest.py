import pytest

from tests.support.databases import PostgreSQL, SQLite


@pytest.fixture(params=["sqlite", "postgresql"])
def database(request, tmp_path):
    """An empty one, in the folder that `start` serves from."""
    return SQLite(tmp_path) if request.param == "sqlite" else PostgreSQL(request.getfixturevalue("postgres"))
