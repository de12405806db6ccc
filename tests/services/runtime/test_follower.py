"""The history goes by the log, whatever a writer has told it to expect."""

from projections.history.tables import LIVE, HistoryTables
from services.runtime.follower import next_step, prepare
from services.store.sqlite import SQLiteStore
from tests.support.table import Table


def test_rows_are_taken_from_a_writer_only_if_its_event_is_the_one_that_was_stored(tmp_path):
    winner = Table("exalted3")
    loser = winner.up_to(1)
    winner.play("note", text="Stored")
    loser.play("note", text="Lost the race")
    with SQLiteStore(tmp_path / "footfall.sqlite") as store:
        store.append(winner.records)
        next_step(store, HistoryTables(store), 0, prepare(loser.records))()
        (row,) = store.query(f"SELECT words FROM {LIVE.events} WHERE version = 2")
    assert "stored" in row["words"]
