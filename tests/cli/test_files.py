"""`verify`, `replay`, `backup` and `move-to-postgres`."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.client import Client, totals
from tests.support.processes import Node, footfall


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    """An export, and what the server said of it."""
    folder = tmp_path_factory.mktemp("played")
    with Node(folder) as node:
        gate = Client(node.url).campaign().gate(name="The gate")
        gate.play("add_character", name="Lurker", secret=True)
        gate.play(
            "hide", actor="kira", rolls={"kira.stealth": {"faces": [10, 7], "dice": -6}, **totals(guard_awareness=1)}
        )
        gate.note("A mistake")
        gate.undo()
        gate.play("join_battle", actors=["kira", "guard"], rolls=totals(kira_join_battle=4, guard_join_battle=1))
        gate.note("\x1b[2J# <b>*loud*</b>\n[link](http://x)")
        gate.play("next_round")
        gate.play("end_turn", actor="kira")
        (folder / "gate.jsonl").write_bytes(gate.export())
        return folder / "gate.jsonl", gate.events(), gate.get(at=5), gate.get(at=4, view="table")


def test_verify_prints_the_last_hash_and_checks_one_kept_elsewhere(played, tmp_path):
    file, events, *_ = played
    last, cut = events[-1]["hash"], tmp_path / "cut.jsonl"
    result = footfall("verify", file, "--last-hash", last.upper())
    assert (result.returncode, result.stdout.split()[-1]) == (0, last)
    cut.write_bytes(b"".join(file.read_bytes().splitlines(keepends=True)[:-1]))
    assert footfall("verify", cut).returncode == 0
    result = footfall("verify", cut, "--last-hash", last)
    assert (result.returncode, "cut off" in result.stderr) == (1, True)


def test_verify_names_the_first_edited_event_and_a_missing_file(played, tmp_path):
    edited = tmp_path / "edited.jsonl"
    edited.write_bytes(played[0].read_bytes().replace(b"[10,7]", b"[10,10]"))
    for file, says in ((edited, "Event 5 has been edited"), (tmp_path / "none", "No such file")):
        result = footfall("verify", file)
        assert (result.returncode, says in result.stderr, result.stderr.count("\n")) == (1, True, 1)


def test_replay_tells_it_round_by_round_and_obeys_no_escape_code(played):
    told = footfall("replay", played[0]).stdout
    assert "Kira, stealth: [10 7] = 3 (entered, Extra dice -6 dice)" in told
    assert "[undone] A mistake" in told
    assert told.index("Lurker") < told.index("Round 1\n") < told.index("Battle is joined") < told.index("Round 2\n")
    assert ("\x1b" in told, "\\x1b" in told) == (False, True)


def test_replay_writes_the_tables_recap_as_markdown(played):
    assert footfall("replay", played[0], "--markdown").stdout.split("\n") == [
        *("# Previously: The gate", "", "This is the story of Kira.", ""),
        *(r"Kira joins battle against Guard. \\x1b\[2J\# \<b\>\*loud\*\</b\> \[link\](http\://x)", ""),
        *("As we left it, Kira is hidden. The fight is still on.", "", "---", "", "## How it began", ""),
        *("Kira is on the scene. Guard is there too. Kira hides, unseen by Guard.", ""),
        *("## The fight", "", "Kira joins battle against Guard.", ""),
        *(r"\\x1b\[2J\# \<b\>\*loud\*\</b\> \[link\](http\://x)", "", "## Who saw whom", ""),
        *("Kira is never caught out, as far as the party knows.", "", "## Where we left off", ""),
        *("Kira is hidden. Guard is there too. The fight is in round 2.", ""),
    ]


def test_replay_prints_the_state_at_one_version(played):
    file, _, state, seen = played
    assert json.loads(footfall("replay", file, "--at", 5).stdout) == state | {"id": ""}
    assert json.loads(footfall("replay", file, "--at", 4, "--table").stdout) == seen | {"id": ""}
    assert "1 to 11" in footfall("replay", file, "--at", 12).stderr


def test_a_backup_made_during_play_restores(start, tmp_path):
    node, restored, done = start(), tmp_path / "restored" / "data", threading.Event()
    gate = Client(node.url).campaign().gate()
    dice = gate.play("search", actor="kira")["rolls"]
    gate.undo()
    restored.mkdir(parents=True)

    def play():
        while not done.is_set():
            gate.note()

    with ThreadPoolExecutor() as pool:
        playing = pool.submit(play)
        result = footfall("backup", restored / "footfall.sqlite", "--data", node.data)
        done.set()
        playing.result()
    assert result.returncode == 0
    copy = gate.but(url=start(folder=restored.parent).url)
    events = copy.events()
    assert (len(events) > 5, events) == (True, gate.events()[: len(events)])
    assert copy.play("search", actor="kira")["rolls"] == dice
    assert "already exists" in footfall("backup", node.data / "footfall.sqlite", "--data", node.data).stderr


def test_backup_and_rebuild_make_no_store_in_a_mistyped_folder(tmp_path):
    for command in (("rebuild",), ("backup", tmp_path / "copy")):
        assert "no Footfall store" in footfall(*command, "--data", tmp_path / "typo").stderr
    assert list(tmp_path.iterdir()) == []


def test_moving_to_postgresql_keeps_tokens_history_cursors_and_dice(start, postgres):
    old, url = start(), postgres.new_database()
    gate = Client(old.url).campaign().gate()
    for _ in range(40):
        dice = gate.play("search", actor="kira")["rolls"]
    gate.undo()
    before = gate.get(), gate.campaign.feed(), gate.campaign.get("/analytics")
    old.stop()
    assert footfall("move-to-postgres", "--data", old.data, database_url=url).returncode == 0
    assert "empty" in footfall("move-to-postgres", "--data", old.data, database_url=url).stderr
    new = start(database_url=url)
    gate, campaign = gate.but(url=new.url), gate.campaign.but(url=new.url)
    assert (gate.get(), campaign.feed(), campaign.get("/analytics")) == before
    assert gate.play("search", actor="kira")["rolls"] == dice
