"""A bot that plays a short scene and prints what the table saw. Give it the server's address and the owner's token:

FOOTFALL_TOKEN=... python examples/bot.py http://127.0.0.1:8000
"""

import json
import os
import sys
from typing import Any
from urllib.request import Request, urlopen
from uuid import uuid4


def call(path: str, token: str, body: object = None) -> Any:
    # With a key, a write that is sent again after a time-out still counts once.
    headers = {"Authorization": f"Bearer {token}", "Idempotency-Key": str(uuid4())}
    data = None if body is None else json.dumps(body).encode()
    with urlopen(Request(f"{sys.argv[1]}/v1{path}", data, headers)) as answer:
        return json.load(answer)


campaign = call("/campaigns", os.environ["FOOTFALL_TOKEN"], {"name": "Bot night", "ruleset": "exalted3"})
token = campaign["token"]
encounter = "/encounters/" + call(f"/campaigns/{campaign['id']}/encounters", token, {"name": "The gate"})["id"]

for character in (
    {"name": "Kira", "side": "party", "traits": {"stealth_pool": 8}},
    {"name": "Guard", "traits": {"awareness_pool": 4}},
    {"name": "Assassin", "secret": True},
):
    call(f"{encounter}/commands", token, {"type": "add_character", **character})

hide = {"type": "hide", "actor": "kira", "rolls": {"kira.stealth": {"stunt": 1}}}
print(f"Kira's chance: {call(f'{encounter}/preview', token, hide)['chance']:.0%}")
event = call(f"{encounter}/commands", token, hide)["event"]
call(f"{encounter}/undo", token, {"event": event["version"]})

for event in call(f"{encounter}/events?view=table", token)["events"]:
    print(event["version"], event["summary"])
