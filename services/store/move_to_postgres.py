"""Move everything from SQLite to an empty PostgreSQL database."""

from collections.abc import Callable, Sequence

from eventsourcing.persistence import StoredEvent

from projections.history.database import Transaction
from services.errors import CannotRun
from services.store.application import HALF_MOVED, NO_GAPS, PICTURES, SET, Store
from services.store.chunks import NO_END, read_chunks, read_log_chunk

_COLUMNS = "originator_id, originator_version, topic, state"


def check_not_half_moved(store: Store) -> None:
    if store.setting(HALF_MOVED):
        raise CannotRun(
            "`footfall move-to-postgres` has not finished, so this database lacks some of the store."
            " Run it again. The SQLite store is whole."
        )


def copy_store(source: Store, target: Store, progress: Callable[[int], object]) -> None:
    """Copies everything in one transaction, and in the log's own order, so that feed cursors stay valid."""
    if target.head():
        raise _not_empty()
    target.remember(HALF_MOVED)
    with target.transaction() as sql:
        sql.execute("SET LOCAL idle_in_transaction_session_timeout = '60s'")
        # The trigger is disabled so that an existing gap can be copied. That also locks out every other writer.
        sql.execute(f"ALTER TABLE {target.events_table} DISABLE TRIGGER {NO_GAPS}")
        if not (taken := sql.execute(f"SELECT 1 FROM {target.events_table} LIMIT 1")):
            _copy_events(source, target, sql, progress)
            _copy_snapshots(source, target, sql)
            _copy_pictures(source, sql)
            for name, value in source.query("SELECT name, value FROM footfall_settings"):
                sql.execute(SET, name, value)
            positions = [tuple(row) for row in source.query(f"SELECT * FROM {source.tracking_table}")]
            sql.execute_many(f"INSERT INTO {target.tracking_table} VALUES (?, ?) ON CONFLICT DO NOTHING", positions)
        sql.execute(f"ALTER TABLE {target.events_table} ENABLE TRIGGER {NO_GAPS}")
        sql.execute("DELETE FROM footfall_settings WHERE name = ?", HALF_MOVED)
    if taken:
        raise _not_empty()


def _not_empty() -> CannotRun:
    return CannotRun("The PostgreSQL database already holds events. Move into an empty one.")


def _copy_events(source: Store, target: Store, sql: Transaction, progress: Callable[[int], object]) -> None:
    position = 0
    while rows := read_log_chunk(source, position):
        _insert(sql, target.events_table, rows)
        progress(position := rows[-1].id)


def _copy_snapshots(source: Store, target: Store, sql: Transaction) -> None:
    for (id,) in source.query(f"SELECT DISTINCT originator_id FROM {source.snapshots_table}"):
        for rows in read_chunks(source, id, 1, NO_END, snapshots=True):
            _insert(sql, target.snapshots_table, rows)


def _copy_pictures(source: Store, sql: Transaction) -> None:
    for (rowid,) in source.query(f"SELECT rowid FROM {PICTURES}"):
        (part,) = source.query(f"SELECT * FROM {PICTURES} WHERE rowid = ?", rowid)
        sql.execute(f"INSERT INTO {PICTURES} VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING", *part)


def _insert(sql: Transaction, table: str, rows: Sequence[StoredEvent]) -> None:
    values = [(row.originator_id, row.originator_version, row.topic, row.state) for row in rows]
    sql.insert(f"{table} ({_COLUMNS})", values)
