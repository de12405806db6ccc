"""The files around the product: the README's example, the examples, compose.yaml and the benchmark."""

import json
import os
import re
import subprocess
import sys
from contextlib import contextmanager

import pytest
import yaml
from platformdirs.unix import Unix

from tests.support.client import Client
from tests.support.examples import ROOT, run_example
from tests.support.processes import OWNER, environment, program
from tests.support.stand_ins.holding_proxy import HoldingProxy


def test_the_readmes_example(start):
    program("curl")
    script = re.search(r"```sh\n(URL=.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)[1]
    script = script.replace("http://127.0.0.1:8000", start().url)
    result = subprocess.run(
        [program("bash"), "-e", "-c", script], env=os.environ | {"TOKEN": OWNER}, capture_output=True, text=True
    )
    answer = json.loads(result.stdout.splitlines()[-1])
    assert (answer["event"]["summary"], answer["state"]["characters"]["kira"]["stealth"]) == (
        "Kira hides, unseen by Guard.",
        4,
    )


def test_the_example_bot_plays_a_scene_and_calls_out_only_what_the_table_saw(start):
    assert run_example("bot.py", start().url, token=OWNER).splitlines() == [
        "Kira's chance: 92%",
        "[The gate] Kira hides.",
        "[The gate] Guard has spotted Kira!",
        "[The gate] Kira is now at: hall",
        "[The gate] That is the end.",
    ]


@contextmanager
def following(node, token):
    """Runs the bot, and gives a way to wait for its next line."""
    command = [sys.executable, ROOT / "examples/bot.py", node.url]
    with subprocess.Popen(command, env=environment(token=token), stdout=subprocess.PIPE, text=True) as bot:
        try:
            assert bot.stdout.readline() == "Following.\n"
            yield lambda: bot.stdout.readline().removeprefix("[Encounter] ").rstrip("\n")
        finally:
            bot.kill()


def test_the_example_bot_follows_a_campaign_from_now_on_and_across_a_restart(start):
    node = start()
    gate = Client(node.url).campaign().gate()
    gate.play(type="move", actor="kira", to="lane")
    with following(node, gate.token) as next_line:
        gate.play(type="move", actor="kira", to="yard")
        assert next_line() == "Kira is now at: yard"
        gate.note()
        gate.undo()  # It said nothing of the note, so it says nothing of this.
        gate.undo()
        assert next_line() == "Undone: Kira moves to yard."
        node.restart()
        gate.play(type="move", actor="kira", to="hall")
        assert next_line() == "Kira is now at: hall"


def test_the_example_bot_works_behind_a_holding_proxy_and_tells_no_old_news(start):
    node = start()
    gate = Client(node.url).campaign().gate()
    first = gate.play(type="move", actor="kira", to="lane")
    gate.note()  # It is played again unchanged, which is no news.
    with HoldingProxy(int(node.url.rpartition(":")[2])) as proxy, following(proxy, gate.token) as next_line:
        gate.post("/amend", {"event": first["version"], "command": {"type": "move", "actor": "kira", "to": "road"}})
        assert next_line().startswith("Taken back")
        assert re.fullmatch("Now: Kira .* road.", next_line())
        gate.play(type="move", actor="kira", to="ford")
        assert next_line() == "Kira is now at: ford"
        gate.post("/amend", {"event": gate.events()[-2]["version"], "command": None})
        assert next_line() == "Taken back: A note."
        gate.undo()
        assert next_line().startswith("Undone: Kira moves")
        copy = gate.campaign.enter(gate.campaign.post("/imports", content=gate.ok("GET", "/export").content))
        copy.play(type="move", actor="kira", to="hall")
        assert next_line() == "Kira is now at: hall"


def test_the_example_bot_calls_out_alertness_turns_undos_and_who_leaves_its_sight(start):
    node = start()
    vault = Client(node.url).campaign("selnalora").gate(alertness=0)
    vault.play("link", between=["main", "cellar"])
    vault.play("add_character", name="Rat")
    with following(node, vault.token) as next_line:
        vault.play("change_alertness", amount=4, reason="A secret tripwire")
        vault.undo()
        vault.redo()
        vault.play("move", actor="rat", to="cellar")
        vault.play("start_combat")
        assert [next_line() for _ in range(5)] == [
            "Alertness is 4.",
            "Undone: Alertness rises to 4.",
            "Redone: Alertness rises to 4.",
            "Rat is out of sight.",
            "Your turn, Kira.",
        ]
        vault.play("raise_alarm", actor="guard", override="Out of turn.")
        assert next_line() == "The alarm goes up!"
        vault.play("end_turn", actor="kira")
        assert next_line() == "Your turn, Guard."
        vault.undo()
        assert [next_line().partition(":")[0], next_line()] == ["Undone", "Your turn, Kira."]


def test_the_example_bot_retracts_what_an_amendment_hides_and_keeps_names_as_text(start):
    node = start()
    gate = Client(node.url).campaign().gate()
    gate.play("add_character", id="dog", name="@everyone", place="kennel")
    with following(node, gate.token) as next_line:
        came = gate.play("move", actor="dog", to="main")
        gate.play("adjust", actor="dog", set={"down": True})
        assert [next_line(), next_line()] == ["@ everyone is now at: main", "@ everyone is down."]
        gate.post("/amend", {"event": came["version"], "command": {"type": "move", "actor": "dog", "to": "loft"}})
        assert next_line().startswith("Taken back: @ everyone moves")
        assert next_line() == "Taken back: @ everyone is knocked out."
        typo = gate.note("tpyo")  # It says nothing of a note, and so nothing of its correction.
        gate.post("/amend", {"event": typo["version"], "command": {"type": "note", "text": "typo"}})
        gate.play("move", actor="kira", to="hall", text="Softly.\nKira is down.")
        gate.undo()
        assert next_line() == "Kira is now at: hall"
        assert "Softly. Kira is down." in next_line()


def test_the_example_consumer_resumes_and_follows_undos(start, tmp_path):
    gate = Client(start().url).campaign().gate()

    def tally():
        source = gate.url + gate.campaign.path
        return json.loads(run_example("consumer.py", tmp_path / "tally.sqlite", source, token=gate.token))

    notes = [gate.note()["version"] for _ in range(120)]
    assert tally() == {"encounter_opened": 1, "character_added": 2, "noted": 120}
    gate.undo(notes[100])
    gate.redo(notes[104])
    assert tally()["noted"] == 105


def test_compose_fits_its_schema_publishes_only_the_api_and_has_no_default_secret():
    file = ROOT / "compose.yaml"
    subprocess.run(
        [sys.executable, "-m", "check_jsonschema", "--builtin-schema", "vendor.compose-spec", file], check=True
    )
    services = yaml.safe_load(file.read_text())["services"]
    assert [name for name, service in services.items() if "ports" in service] == ["api"]
    assert all("healthcheck" in service for service in services.values())
    assert set(re.findall(r"\$\{\w+(?:PASSWORD|TOKEN)(..)", file.read_text())) == {":?"}


def test_the_image_keeps_its_sqlite_file_in_a_volume(monkeypatch):
    dockerfile = (ROOT / "Dockerfile").read_text()
    monkeypatch.setenv("HOME", "/home/" + re.search(r"--create-home (\w+)", dockerfile)[1])
    monkeypatch.delenv("XDG_DATA_HOME", raising=False)
    data = Unix("footfall").user_data_path
    assert [data.is_relative_to(volume) for volume in re.findall(r"^VOLUME (\S+)", dockerfile, re.MULTILINE)] == [True]


def make_would_run(target, **variables):
    """With no program on the path."""
    command = [program("make"), "--dry-run", "--always-make", target]
    return subprocess.check_output(command, cwd=ROOT, env={"PATH": "/nowhere", **variables}, text=True)


def test_make_test_needs_no_node():
    planned = make_would_run("test")
    assert ("pytest" in planned, re.findall(r"\b(?:node|np[mx])\b", planned)) == (True, [])


def test_make_run_installs_the_driver_only_for_a_database_url():
    assert "[postgres]" not in make_would_run("run")
    assert "[postgres]" in make_would_run("run", FOOTFALL_DATABASE_URL="postgresql://127.0.0.1/db")


@pytest.mark.drill
def test_the_benchmark_still_runs(postgres):
    result = subprocess.run([sys.executable, "-m", "benchmarks", "--tiny"], cwd=ROOT, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr[-3000:]
    assert "Command to screen" in result.stdout


def test_the_manual_names_only_tests_and_pages_that_exist():
    tests = "".join(path.read_text() for path in (ROOT / "tests").rglob("*.py"))
    for page in (ROOT / "README.md", *(ROOT / "docs").rglob("*.md")):
        text = page.read_text()
        assert [name for name in re.findall(r"`(test_\w+)`", text) if f"def {name}(" not in tests] == []
        assert [link for link in re.findall(r"\]\(([^)#:]+)[)#]", text) if not (page.parent / link).exists()] == []
