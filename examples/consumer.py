"""Copies Footfall's feed into a SQLite table of your own, and prints how many actions of each type stand.

Each run goes on from where the last one stopped. It reads one campaign over HTTP, or every campaign from Redis:

FOOTFALL_TOKEN=... python examples/consumer.py tally.sqlite http://127.0.0.1:8000/v1/campaigns/CAMPAIGN
python examples/consumer.py tally.sqlite redis://127.0.0.1:6379/0
"""

import json
import os
import sqlite3
import sys
from collections import Counter
from contextlib import suppress
from typing import Any
from urllib.error import HTTPError
from urllib.request import Request, urlopen

import redis

database, source = sqlite3.connect(sys.argv[1]), sys.argv[2]
database.execute("CREATE TABLE IF NOT EXISTS feed (cursor INTEGER PRIMARY KEY, encounter, id, event)")


def keep(after: int, cursor: int, encounter: str, event: dict[str, Any]) -> None:
    # Redis may deliver an entry twice.
    if not database.execute("SELECT 1 FROM feed WHERE cursor = ? AND id = ?", (cursor, event["id"])).fetchone():
        database.execute("DELETE FROM feed WHERE cursor > ?", (after,))  # What a restore took from the server.
        database.execute("INSERT INTO feed VALUES (?, ?, ?, ?)", (cursor, encounter, event["id"], json.dumps(event)))


def read_http() -> None:
    (after,) = database.execute("SELECT COALESCE(MAX(cursor), 0) FROM feed").fetchone()
    headers = {"Authorization": f"Bearer {os.environ['FOOTFALL_TOKEN']}"}
    while after is not None:
        try:
            with urlopen(Request(f"{source}/events?after={after}", headers=headers)) as answer:
                page = json.load(answer)
        except HTTPError as error:
            problem = json.load(error)
            if problem["code"] != "unknown_cursor":
                sys.exit(problem["detail"])
            after = 0  # The server was restored from a backup, so read it all again.
            with database:
                database.execute("DELETE FROM feed")
            continue
        with database:
            for event in page["events"]:
                keep(after, event["cursor"], event["encounter"], event)
                after = event["cursor"]
        after = page["next"]


def read_redis(feed: str = "footfall:feed", group: str = "tally") -> None:
    client: Any = redis.Redis.from_url(source, decode_responses=True)
    with suppress(redis.ResponseError):  # The group is there already.
        client.xgroup_create(feed, group, id="0", mkstream=True)
    # First what an earlier run was given and did not acknowledge, then what is new.
    for start in ("0", ">"):
        while (answer := client.xreadgroup(group, "one", {feed: start}, count=500)) and (entries := answer[0][1]):
            with database:
                for id, fields in entries:
                    if not fields:
                        print(f"Entry {id} was removed from the stream before it was copied.", file=sys.stderr)
                        continue
                    keep(int(fields["after"]), int(fields["cursor"]), fields["encounter"], json.loads(fields["event"]))
            client.xack(feed, group, *(id for id, _ in entries))


def tally() -> Counter[str]:
    actions, undone = {}, set[tuple[str, int]]()
    for encounter, text in database.execute("SELECT encounter, event FROM feed ORDER BY cursor"):
        event = json.loads(text)
        if event["type"] in ("undone", "redone"):
            change = undone.update if event["type"] == "undone" else undone.difference_update
            change((encounter, version) for version in event["outcome"]["versions"])
        else:
            actions[encounter, event["version"]] = event["id"], event["type"]
    # By id, as an encounter that was imported twice has the same events.
    return Counter(dict(action for place, action in actions.items() if place not in undone).values())


if source.startswith("http"):
    read_http()
else:
    read_redis()
print(json.dumps(tally()))
