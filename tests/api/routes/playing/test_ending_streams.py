"""Streams whose answers end, for a proxy that holds them until then, and streams that send only what has changed."""

import json
import time
from concurrent.futures import ThreadPoolExecutor, wait

import pytest


def answer(client, **params):
    """Each message of an answer that ends, as its fields."""
    blocks = client.ok("GET", "/stream", **params).text.split("\n\n")[:-1]
    return [dict(line.split(": ", 1) for line in block.split("\n")) for block in blocks]


def names(messages):
    return [message.get("event") or message.get("id") for message in messages]


def tags(messages):
    return [message["tag"] for message in messages if "tag" in message]


PAGE = {"state": True, "offers": True, "compact": True}


def test_an_answer_ends_once_it_has_caught_up_and_repeats_nothing_that_is_held(gate):
    first = answer(gate, **PAGE, until="caught_up", last=1)
    assert names(first) == ["3", "session", "campaign", "encounters", "proposals", "state", "ping"]
    assert names(answer(gate, **PAGE, until="caught_up", after=3, have=tags(first))) == ["ping"]
    gate.note()
    assert names(answer(gate, **PAGE, until="news", after=3, have=tags(first))) == ["4", "patch", "ping"]
    assert names(answer(gate, until="news", after=2))[:2] == ["3", "4"]
    *_, held, latest = (event["cursor"] for event in gate.campaign.get("/events")["events"])
    feed = answer(gate.campaign, state=True, until="caught_up", after=held)
    assert names(feed) == [str(latest), "session", "campaign", "encounters", "ping"]


def test_an_answer_ends_early_only_for_what_its_viewer_may_see(gate):
    campaign = gate.campaign
    gate.play("set_approval", approval=True)
    phone, other = gate.player(), gate.player("kira")
    viewers = [phone, phone.but(path=campaign.path)]
    held = [tags(answer(viewer, **PAGE, until="caught_up", last=0)) for viewer in viewers]
    with ThreadPoolExecutor() as pool:
        waiting = [
            pool.submit(answer, v, **PAGE, until="news", after=4, have=h) for v, h in zip(viewers, held, strict=True)
        ]
        gate.note(secret=True)
        gate.play("add_character", name="Assassin", secret=True)
        other.post("/commands", {"type": "hide", "actor": "kira"})
        campaign.encounter(draft=True).note()
        campaign.seat()
        assert not wait(waiting, timeout=0.3).done
        gate.note()
        assert [names(each.result()) for each in waiting] == [["5", "patch", "ping"], ["5", "ping"]]


@pytest.mark.drill
def test_with_no_news_an_answer_ends_with_its_ping(gate):
    phone = gate.player()
    held, began = tags(answer(phone, **PAGE, until="caught_up", last=0)), time.monotonic()
    with ThreadPoolExecutor() as pool:
        waiting = [pool.submit(answer, phone, **PAGE, until=until, after=3, have=held) for until in ("news", "ping")]
        time.sleep(1)
        gate.note(secret=True)
        assert [names(each.result()) for each in waiting] == [["ping"], ["ping", "ping"]]
    assert time.monotonic() - began >= 9.9


def test_a_tag_that_is_unknown_or_the_storytellers_gets_a_player_her_whole_state(gate):
    gate.play("add_character", name="Assassin", secret=True)
    phone, secret = gate.player(), tags(answer(gate, **PAGE, until="caught_up", last=0))[-1]
    for tag in (secret, "0" * 16, "é"):
        *_, state, _ = answer(phone, **PAGE, until="caught_up", last=0, have=[tag])
        assert (state["event"], json.loads(state["data"])) == ("state", phone.get(offers=True))
    assert (
        phone.refused("GET", "/stream", until="dawn")[0] == phone.refused("GET", "/stream", have=["a"] * 11)[0] == 422
    )


def test_only_what_asks_for_it_and_holds_no_token_is_compressed(gate):
    def encoding(client, method, path, body=None, accepts="gzip, br", **params):
        return client.ok(method, path, body, {"Accept-Encoding": accepts}, **params).headers.get("content-encoding")

    root, ending = gate.but(path=""), {"state": True, "until": "caught_up"}
    assert encoding(gate, "GET", "/stream", compact=True, **ending) == encoding(root, "GET", "/v1/rulesets") == "gzip"
    assert gate.token not in gate.ok("GET", "/stream", compact=True, **ending).text
    assert {
        encoding(gate, "GET", "/stream", **ending),
        encoding(gate, "GET", "/stream", accepts="gzip;q=0, br", compact=True, **ending),
        encoding(root, "GET", "/v1/session/link"),
        encoding(root, "POST", "/v1/downloads", {"path": f"{gate.path}/export"}),
        encoding(gate.campaign, "POST", "/seats", {"name": "Ann"}),
    } == {None}
