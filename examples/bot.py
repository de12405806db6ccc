"""A bot that follows a campaign, and calls out what matters in it. It needs only the standard library.

FOOTFALL_TOKEN=... python examples/bot.py http://127.0.0.1:8000

With a token of one campaign, such as a shared screen's, it follows that campaign until you stop it. With the owner's,
it plays a short scene in a new campaign, and follows that to its end.
"""

import json
import os
import sys
import time
from collections.abc import Iterable, Iterator
from http.client import HTTPException
from typing import Any
from urllib.error import HTTPError, URLError
from urllib.request import Request, urlopen
from uuid import uuid4

Json = dict[str, Any]
API, SIGNED = sys.argv[1].rstrip("/") + "/v1", {"Authorization": f"Bearer {os.environ['FOOTFALL_TOKEN']}"}
SILENCE = 25  # Seconds. The server sends something every 10.
# These are keyed by an event's encounter and version.
summaries: dict[tuple[str, int], str] = {}
passed_over: set[tuple[str, int]] = set()  # Nothing was said of these, so undoing them is no news either.


def call(path: str, body: Json | None = None) -> Any:
    # With a key, a write that is sent again after a proxy's error still counts once.
    headers = SIGNED | {"Idempotency-Key": str(uuid4()), "Prefer": "return=minimal"}
    request = Request(API + path, None if body is None else json.dumps(body).encode(), headers)
    while True:
        try:
            with urlopen(request) as answer:
                return json.load(answer)
        except HTTPError as error:
            wait_out(error)


def follow(campaign: str, after: int) -> Iterator[Json]:
    """Each event past a cursor, once and in order, across lost connections. Only what players may know is asked for.

    With `until=news` the server ends each answer when it has news, so a proxy that holds answers delays nothing.
    """
    while True:
        request = Request(f"{API}/campaigns/{campaign}/stream?view=table&until=news&after={after}", headers=SIGNED)
        try:
            with urlopen(request, timeout=SILENCE) as stream:
                for event in events_in(stream):
                    after = event["cursor"]
                    yield event
        except (OSError, HTTPException) as error:
            wait_out(error)


def wait_out(error: Exception) -> None:
    """Pauses after a lost connection or a busy server. A refusal would only come again, so it is raised."""
    if isinstance(error, HTTPError) and error.code < 500 and error.code != 429:
        raise error
    time.sleep(1)


def read(event: Json, path: str) -> Any:
    """Reads from an event's encounter, however long that takes."""
    while True:
        try:
            return call(f"/encounters/{event['encounter']}{path}")
        except (OSError, HTTPException) as error:
            wait_out(error)


def events_in(stream: Iterable[bytes]) -> Iterator[Json]:
    """A blank line ends each server-sent message. Those with an `id` are the campaign's events."""
    fields: dict[bytes, bytes] = {}
    for line in stream:
        if line != b"\n":
            name, _, fields[name] = line.partition(b":")
            continue
        if b"id" in fields:
            yield json.loads(fields[b"data"])
        fields = {}


def summary_of(event: Json, version: int) -> str:
    """Of an earlier event in the same encounter, which may be from before the bot began."""
    if (event["encounter"], version) in summaries:
        return summaries[event["encounter"], version]
    return str(read(event, f"/events?view=table&after={version - 1}&limit=1")["events"][0]["summary"])


def calls_for_replay(event: Json) -> Iterator[str]:
    """An amendment has played it again, which is news only if it came out differently."""
    if (event["encounter"], event["replaces"]) in passed_over:
        yield from calls_for_action(event)
    elif event["summary"] != summary_of(event, event["replaces"]):
        yield f"Now: {event['summary']}"


def retractions(undo: Json, versions: list[int]) -> Iterator[str]:
    """An amendment is stored at once, so what has not been played again by now never will be."""
    since = read(undo, f"/events?view=table&after={undo['version']}&limit=1000")["events"]
    replayed = {event["replaces"] for event in since}
    for version in versions:
        if version not in replayed and (undo["encounter"], version) not in passed_over:
            yield f"Taken back: {summary_of(undo, version)}"


def calls_for_rewind(event: Json) -> Iterator[str]:
    """An undo or a redo has no effects, so whose turn it is has to be read from the state."""
    amends, versions = event["command"]["type"] == "amend", event["outcome"]["versions"]
    if not passed_over.issuperset((event["encounter"], version) for version in (versions[:1] if amends else versions)):
        yield event["summary"]
        if amends:  # What it was has been said, so what it is now must be, even if that reads the same.
            summaries[event["encounter"], versions[0]] = ""
        state = read(event, "?view=table")
        if state["version"] == event["version"]:
            yield from (f"Your turn, {state['characters'][id]['name']}." for id in state["acting"])
    if amends or event["summary"].startswith("Played again"):
        yield from retractions(event, versions[1:] if amends else versions)


def calls_for_action(event: Json) -> Iterator[str]:
    """From the effects, so that it parses no sentence and compares no states. It passes over those it does not know."""
    names = event["names"]
    for effect in event["effects"]:
        match effect:
            case {"type": "spotted", "actor": hider, "by": observer}:
                yield f"{names[observer]} has spotted {names[hider]}!"
            case {"type": "attempted", "action": "hide", "actor": actor, "success": True}:
                yield f"{names[actor]} hides."
            case {"type": "moved", "actor": actor, "now": place}:
                yield f"{names[actor]} is now at: {place}"
            case {"type": "moved", "actor": actor}:
                yield f"{names[actor]} is out of sight."
            case {"type": "thing_taken", "actor": actor, "thing": thing}:
                yield f"{names[actor]} has taken: {thing}"
            case {"type": "attempted", "action": "ambush", "actor": actor}:
                yield f"{names[actor]} springs an ambush!"
            case {"type": "knocked_out" | "incapacitated", "actor": actor}:
                yield f"{names[actor]} is down."
            case {"type": "alarm_raised"} | {"type": "heard", "what": "alarm"}:
                yield "The alarm goes up!"
            case {"type": "alertness_changed", "now": alertness}:
                yield f"Alertness is {alertness}."
            case {"type": "turn_began", "actor": actor}:
                yield f"Your turn, {names[actor]}."
            case {"type": "encounter_ended"}:
                yield "That is the end."


def announce(event: Json) -> None:
    if event["imported"]:  # It came in an export.
        return
    encounter, version, replaces = event["encounter"], event["version"], event["replaces"]
    rewinds = event["type"] in ("undone", "redone")
    lines = list((calls_for_replay if replaces else calls_for_rewind if rewinds else calls_for_action)(event))
    summaries[encounter, version] = event["summary"]
    # From now on, a replay stands for the event that it replaces.
    if not lines and (not replaces or (encounter, replaces) in passed_over):
        passed_over.add((encounter, version))
    for line in dict.fromkeys(lines):  # An alarm may be both seen and heard.
        print(escaped(f"[{event['encounter_name']}] {line}"), flush=True)


def escaped(line: str) -> str:
    """Keeps what people typed from starting a line, steering a terminal, or calling `@everyone`."""
    return "".join(letter if letter.isprintable() else " " for letter in line).replace("@", "@ ")


def play_a_scene() -> str:
    campaign = call("/campaigns", {"name": "Bot night", "ruleset": "exalted3"})["id"]
    encounter = "/encounters/" + call(f"/campaigns/{campaign}/encounters", {"name": "The gate"})["id"]

    def play(**command: object) -> None:
        call(f"{encounter}/commands", command)

    play(type="add_character", name="Kira", side="party", traits={"stealth_pool": 8})
    play(type="add_character", name="Guard", traits={"awareness_pool": 4})
    play(type="add_character", id="stranger", name="Assassin", secret=True, place="roof")
    odds = call(f"{encounter}/preview", {"type": "hide", "actor": "kira", "rolls": {"kira.stealth": {"stunt": 1}}})
    print(f"Kira's chance: {odds['chance']:.0%}")
    play(type="hide", actor="kira", rolls={"kira.stealth": {"total": 4}, "guard.awareness": {"total": 1}})
    play(type="move", actor="stranger", to="yard")
    play(type="sneak", actor="kira", to="hall", rolls={"kira.stealth": {"total": 0}, "guard.awareness": {"total": 3}})
    play(type="end_encounter")
    return str(campaign)


def main() -> None:
    if campaign := call("/session")["campaign"]:
        latest = call(f"/campaigns/{campaign}/events?view=table&before={2**63 - 1}&limit=1")["cursor"]
        print("Following.", flush=True)
        for event in follow(campaign, after=latest):
            announce(event)
    for event in follow(play_a_scene(), after=0):
        announce(event)
        if event["type"] == "encounter_ended":
            return


try:
    main()
except HTTPError as error:
    sys.exit(json.load(error)["detail"] if "json" in error.headers.get_content_type() else str(error))
except URLError as error:
    sys.exit(f"Cannot reach {sys.argv[1]}: {error.reason}")
except KeyboardInterrupt:
    pass
