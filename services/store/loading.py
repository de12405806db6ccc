"""Folding a stream into its aggregate. It blocks."""

from itertools import chain
from typing import Any

from domain.errors import NotFound, Unreadable
from projections.history_tables import LIVE
from services.store.application import Store
from services.store.portions import NO_END, portions


def load(store: Store, id: str, project: Any, known: Any = None) -> Any:
    """From `known` onwards. Without it, or if it is an empty aggregate, from the latest snapshot.

    The library's repository would hold every later event in memory at once.
    """
    after, snapshots = known.version if known else 0, []
    if not after:
        assert store.snapshots
        snapshots = list(store.snapshots.get(id, desc=True, limit=1))
        after = snapshots[0].originator_version if snapshots else 0
        _check_whole(store, id, after)
    rows = chain.from_iterable(portions(store, id, after + 1, NO_END))
    state = project(known, chain(snapshots, map(store.mapper.to_domain_event, rows))) or known
    if state is None:
        raise NotFound("not_found", "There is nothing with that id.")
    return state


def _check_whole(store: Store, id: str, snapshot: int) -> None:
    """Footfall 0.1 could store a gap after a restore. A campaign bears that, but not an encounter."""
    if "-" not in id:
        return
    of_stream = f"FROM {store.events_table} WHERE originator_id = ?"
    # The history has met each event in turn, so a long stream need not be counted from its start.
    followed = store.query(f"SELECT version FROM {LIVE.encounters} WHERE encounter = ? AND damaged IS NULL", id)
    sound = min(snapshot, followed[0]["version"]) if followed else 0
    has_gap = f"SELECT COUNT(*) + ? < MAX(originator_version) AS gap {of_stream} AND originator_version > ?"
    if store.query(has_gap, sound, id, sound)[0]["gap"]:
        versions = store.query(f"SELECT originator_version AS n {of_stream} ORDER BY 1", id)
        first, resumes = next((n, row["n"]) for n, row in enumerate(versions, 1) if row["n"] != n)
        detail = (
            f"Events {first} to {resumes - 1} of {id} are missing from the store, so it cannot be opened."
            " Restore a backup that has them, or cut it back as the deployment manual describes."
        )
        raise Unreadable("missing_events", detail, private=True)
