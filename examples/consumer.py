"""Copies Footfall's feed into a SQLite table of your own, and prints how many actions of each type stand.

Each run goes on from where the last one stopped. It reads one campaign over HTTP, or every campaign from Redis:

FOOTFALL_TOKEN=... python examples/consumer.py tally.sqlite http://127.0.0.1:8000/v1/campaigns/CAMPAIGN
python examples/consumer.py tally.sqlite redis://127.0.0.1:6379/0
"""

import json
import os
import sqlite3
import sys
from contextlib import suppress
from typing import Any
from urllib.request import Request, urlopen

import redis

database, source = sqlite3.connect(sys.argv[1]), sys.argv[2]
database.execute(
    "CREATE TABLE IF NOT EXISTS events (encounter, version, id, type, cursor, undone, PRIMARY KEY (encounter, version))"
)


def keep(encounter: str, event: dict[str, Any], cursor: int) -> None:
    row = (encounter, event["version"], event["id"], event["type"], cursor)
    # Redis may deliver an entry twice, and the key drops the repeat.
    is_new = database.execute("INSERT OR IGNORE INTO events VALUES (?, ?, ?, ?, ?, 0)", row).rowcount
    if is_new and event["type"] in ("undone", "redone"):
        flips = [(event["type"] == "undone", encounter, version) for version in event["outcome"]["versions"]]
        database.executemany("UPDATE events SET undone = ? WHERE encounter = ? AND version = ?", flips)


def read_http() -> None:
    (after,) = database.execute("SELECT COALESCE(MAX(cursor), 0) FROM events").fetchone()
    headers = {"Authorization": f"Bearer {os.environ['FOOTFALL_TOKEN']}"}
    while after is not None:
        with urlopen(Request(f"{source}/events?after={after}", headers=headers)) as answer, database:
            page = json.load(answer)
            for event in page["events"]:
                keep(event["encounter"], event, event["cursor"])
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
                    keep(fields["encounter"], json.loads(fields["event"]), int(id.partition("-")[0]))
            client.xack(feed, group, *(id for id, _ in entries))


if source.startswith("http"):
    read_http()
else:
    read_redis()
standing = (
    "SELECT type, COUNT(DISTINCT id) FROM events WHERE NOT undone AND type NOT IN ('undone', 'redone') GROUP BY type"
)
print(json.dumps(dict(database.execute(standing))))
