"""Folding a stream into its aggregate. It blocks."""

from itertools import chain
from typing import Any

from domain.errors import NotFound, Unreadable
from projections.history.tables import LIVE
from services.store.application import Store
from services.store.chunks import NO_END, read_chunks


def load(store: Store, id: str, project: Any, known: Any = None) -> Any:
    """Applies the events after `known`. If that is None or empty, it starts from the latest snapshot.

    The library's repository would hold all those events in memory at once, and would not notice a gap.
    """
    after = whole_until = known.version if known else 0
    snapshots = []
    if not after:
        assert store.snapshots
        if snapshots := list(store.snapshots.get(id, desc=True, limit=1)):
            after = snapshots[0].originator_version
            whole_until = min(after, _followed_until(store, id))
    _refuse_a_gap(store, id, whole_until)
    rows = chain.from_iterable(read_chunks(store, id, after + 1, NO_END))
    state = project(known, chain(snapshots, map(store.mapper.to_domain_event, rows))) or known
    if state is None:
        raise NotFound("not_found", "There is nothing with that id.")
    return state


def _followed_until(store: Store, id: str) -> int:
    """Returns how far the history has checked this stream for gaps, which saves counting a long one from its start."""
    followed = store.query(f"SELECT version FROM {LIVE.encounters} WHERE encounter = ? AND damaged IS NULL", id)
    return int(followed[0]["version"]) if followed else 0


def _refuse_a_gap(store: Store, id: str, after: int) -> None:
    """Folding past a missing event would silently take it back, even if it had revoked a token."""
    later = f"FROM {store.events_table} WHERE originator_id = ? AND originator_version > ?"
    if store.query(f"SELECT COUNT(*) + ? < MAX(originator_version) AS gap {later}", after, id, after)[0]["gap"]:
        versions = store.query(f"SELECT originator_version AS n {later} ORDER BY 1", id, after)
        first, resumes = next((n, row["n"]) for n, row in enumerate(versions, after + 1) if row["n"] != n)
        detail = (
            f"Events {first} to {resumes - 1} of {id} are missing from the store, so it cannot be opened."
            " The server's owner can restore a backup that has them, or mend it as the deployment manual describes."
        )
        # An encounter's numbers would tell the table of secret events, so they are private. A campaign's, whose id has
        # no dash, are told to anyone, as its storyteller cannot be recognised until it opens.
        raise Unreadable("missing_events", detail, private="-" in id)
