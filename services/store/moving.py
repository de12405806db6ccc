"""Move everything from one store to an empty one."""

from collections.abc import Callable

from services.errors import CannotRun
from services.store.application import Store

_BATCH = 1_000


def copy_store(source: Store, target: Store, progress: Callable[[int], object]) -> None:
    """In the log's own order, so that feed cursors stay valid. Projections then fill themselves."""
    if target.head():
        raise CannotRun("The PostgreSQL database already holds events. Move into an empty one.")
    with target.transaction() as sql:
        sql.execute("DELETE FROM footfall_settings")
        sql.insert(
            "footfall_settings", [tuple(row) for row in source.query("SELECT name, value FROM footfall_settings")]
        )
    position, lengths = 0, dict[str, int]()
    while batch := source.recorder.select_notifications(position, _BATCH, inclusive_of_start=False):
        target.recorder.insert_events(batch)
        lengths |= {str(row.originator_id): row.originator_version for row in batch}
        position = batch[-1].id
        progress(position)
    for id, length in lengths.items():
        for page in source.pages(id, length, snapshots=True):
            target.keep_snapshots(page)
