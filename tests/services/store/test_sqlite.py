"""The SQLite file when it is shared, damaged or not Footfall's."""

import sqlite3
import threading
from contextlib import closing
from pathlib import Path, PureWindowsPath

import pytest
from eventsourcing.persistence import ConnectionPoolClosedError, StoredEvent

from api.serving.settings import Settings
from services.errors import CannotRun
from services.store import sqlite_file
from tests.support.databases import SQLite


@pytest.fixture
def database(tmp_path):
    database = SQLite(tmp_path)
    with database.open() as store:
        store.append([StoredEvent("s", version, "t", b"x" * 500) for version in range(1, 500)])
    return database


def test_closing_the_store_leaves_a_running_query_its_connection(database):
    store = database.open()
    with pytest.raises(ConnectionPoolClosedError), store.transaction() as sql:
        close_and_write(store, sql)
    with database.open() as again:
        assert again.setting("late") == "kept"


def close_and_write(store, sql):
    store.close()
    sql.execute("INSERT INTO footfall_settings VALUES ('late', 'kept')")


def overwritten(data):
    middle = len(data) // 8192 * 4096
    return data[:middle] + b"\xff" * 4096 + data[middle + 4096 :]


@pytest.mark.parametrize(
    ("harm", "says"),
    [
        (lambda data: b"", "is empty"),
        (lambda data: b"S", "is damaged"),
        (lambda data: data[: len(data) // 2], "is damaged"),
        (lambda data: b"Dear diary\n" * 999, "is damaged"),
        (overwritten, "is damaged"),
    ],
)
def test_a_damaged_file_is_neither_served_nor_backed_up_nor_changed(database, tmp_path, harm, says):
    database.path.write_bytes(harmed := harm(database.path.read_bytes()))
    with pytest.raises(CannotRun, match=says):
        Settings(data=database.path.parent).open_sqlite()
    with pytest.raises(CannotRun, match=says):
        sqlite_file.back_up(database.path, tmp_path / "copy")
    assert (database.path.read_bytes(), list(tmp_path.iterdir())) == (harmed, [database.path.parent])


def test_a_backup_put_beside_a_killed_servers_write_ahead_log_opens_as_it_was(database, tmp_path):
    sqlite_file.back_up(database.path, tmp_path / "backup")
    wal = database.path.with_name("footfall.sqlite-wal")
    with database.open() as store:
        store.append([StoredEvent("later", 1, "t", b"{}")])
        left_behind = wal.read_bytes()
    wal.write_bytes(left_behind)
    (tmp_path / "backup").replace(database.path)
    with database.open() as store:
        assert store.head() == 499


def test_another_programs_database_and_an_old_sqlite_are_refused(tmp_path, monkeypatch):
    database = SQLite(tmp_path)
    database.run("CREATE TABLE recipes (name)")
    with pytest.raises(CannotRun, match="other program's"):
        database.open()
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    with pytest.raises(CannotRun, match=r"SQLite 3\.35 or later"):
        database.open()


@pytest.mark.parametrize("use", [Settings.find_owner_token, Settings.open_sqlite, Settings.existing_sqlite_file])
def test_a_data_folder_on_a_network_share_is_refused_and_left_empty(tmp_path, monkeypatch, use):
    settings = Settings(data=tmp_path / "mapped drive")
    monkeypatch.setattr(Path, "resolve", lambda path: PureWindowsPath(r"\\nas\games", path.name))  # As Windows does.
    with pytest.raises(CannotRun, match=r"is on a network share.*--data"):
        use(settings)
    assert list(tmp_path.iterdir()) == []


def test_a_backup_can_go_to_a_network_share_and_to_any_name(database, tmp_path, monkeypatch):
    (odd := tmp_path / "50% #1? é").mkdir()
    sqlite_file.back_up(database.path, odd / "copy")
    with closing(sqlite3.connect(odd / "copy")) as copy:
        assert copy.execute("SELECT COUNT(*) FROM stored_events").fetchone() == (499,)
    # Here a share's name is that of a plain file, which is enough to see that SQLite is given it whole.
    share = PureWindowsPath(r"\\nas\games\copy")
    monkeypatch.chdir(odd)
    (odd / "copy").rename(str(share))
    monkeypatch.setattr(Path, "resolve", lambda path: share)
    with closing(sqlite_file.connect(odd)) as copy:
        assert copy.execute("SELECT COUNT(*) FROM stored_events").fetchone() == (499,)


def test_a_transaction_that_reads_first_waits_for_another_process(database):
    with database.open() as store, closing(sqlite3.connect(database.path, check_same_thread=False)) as server:
        server.execute("INSERT INTO footfall_settings VALUES ('theirs', '')")
        threading.Timer(0.2, server.commit).start()
        with store.transaction() as sql:
            sql.execute("SELECT * FROM footfall_settings")
            sql.execute("INSERT INTO footfall_settings VALUES ('ours', '')")
        assert (store.setting("theirs"), store.setting("ours")) == ("", "")


def test_a_commit_goes_all_the_way_to_the_disk(database):
    with database.open() as store:
        pragmas = [store.query(f"PRAGMA {name}")[0][0] for name in ("synchronous", "fullfsync", "checkpoint_fullfsync")]
    assert pragmas == [2, 1, 1]


def test_a_store_that_is_being_served_is_not_moved(database):
    with database.open(), pytest.raises(CannotRun, match="Stop the server"):
        sqlite_file.check_not_in_use(database.path)
    sqlite_file.check_not_in_use(database.path)
