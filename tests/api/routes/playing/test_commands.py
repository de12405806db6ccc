from concurrent.futures import ThreadPoolExecutor
from random import Random

import pytest

from tests.support.client import played_encounter, totals

pytestmark = pytest.mark.both_stores

HIDE = {"type": "hide", "actor": "kira"}


def test_a_command_answers_with_its_one_event_and_the_state(gate):
    command = HIDE | {"rolls": {"kira.stealth": {"stunt": 1, "faces": [10, 8, 7, 6, 5, 3, 2, 2, 1, 1]}}}
    response = gate.ok("POST", "/commands", command)
    event, state = response.json().values()
    assert (event["version"], state["version"], response.headers["etag"]) == (4, 4, '"4"')
    assert [event[name] for name in ("type", "by", "actor", "command", "undone")] == [
        "hide_attempted",
        "storyteller",
        "kira",
        command,
        False,
    ]
    assert [(roll["key"], roll["source"], roll["pool"]) for roll in event["rolls"]] == [
        ("kira.stealth", "entered", 10),
        ("guard.awareness", "server", 4),
    ]
    assert (gate.events()[-1], gate.get()) == (event, state)


@pytest.mark.parametrize("ruleset", ["exalted3", "selnalora"])
def test_every_version_replays_and_the_projections_agree_with_it(owner, ruleset):
    encounter = played_encounter(owner.campaign(ruleset), Random(1), 90)
    for view in ({}, {"view": "table"}):
        now = encounter.get(**view)
        assert [event["version"] for event in encounter.events(limit=17, **view)] == list(range(1, now["version"] + 1))
        for at in (1, 5, 31, 32, 33, now["version"]):
            state = encounter.get(at=at, **view)
            stealth, alertness, order = (
                encounter.get(f"/{name}", at=at, **view) for name in ("stealth", "alertness", "order")
            )
            assert state["version"] == stealth["version"] == at
            assert {id: c["hiding"] for id, c in stealth["characters"].items()} == {
                id: c["hiding"] for id, c in state["characters"].items()
            }
            assert (alertness["alertness"], order["acting"], order["round"]) == (
                state["alertness"],
                state["acting"],
                state["round"],
            )
        assert state == now
    assert encounter.refused("GET", at=10_000) == (404, "no_such_version")


def test_the_log_hides_no_undo(gate):
    gate.play(**HIDE)
    gate.undo()
    gate.redo()
    gate.undo()
    events = gate.events()[3:]
    assert [(event["type"], event["undone"]) for event in events] == [
        ("hide_attempted", True),
        ("undone", False),
        ("redone", False),
        ("undone", False),
    ]
    assert (events[0]["undone_by"]["version"], events[0]["undone_by"]["by"]) == (7, "storyteller")
    assert gate.campaign.get("/analytics")["actions"]["hide"] == {"attempts": 0, "successes": 0}


def test_undo_goes_to_any_depth(gate):
    before = gate.get()
    for _ in range(530):
        gate.play("search", actor="kira")
    assert len(gate.undo(4)["outcome"]["versions"]) == 530
    assert gate.get()["characters"] == before["characters"]
    assert sum(event["undone"] for event in gate.events(limit=1000)) == 530
    assert len(gate.redo(533)["outcome"]["versions"]) == 530


def test_history_filters_by_type_and_by_any_actor_of_a_group(gate):
    gate.play("add_character", id="kira_2", name="Bram", side="party", traits={"stealth_pool": 5})
    gate.play("hide", actors=["kira", "kira_2"])
    assert [event["version"] for event in gate.events(actor="kira")] == [2, 5]
    assert [event["version"] for event in gate.events(actor="kira_2", type="hide_attempted")] == [5]
    assert gate.events(actor="kira%") == []


def test_a_double_tap_is_one_event_in_sequence_and_at_once(gate):
    gate.play("join_battle", rolls=totals(kira_join_battle=5, guard_join_battle=0))
    key, end_turn = {"Idempotency-Key": "tap"}, {"type": "end_turn", "actor": "kira"}
    with ThreadPoolExecutor(8) as pool:
        answers = list(pool.map(lambda _: gate.post("/commands", end_turn, headers=key), range(8)))
    gate.note()
    answers.append(gate.post("/commands", {"actor": "kira", "type": "end_turn"}, headers=key | {"If-Match": '"1"'}))
    assert all(answer == answers[0] for answer in answers)
    assert len(gate.events(type="turn_ended")) == 1
    assert gate.refused("POST", "/commands", HIDE, headers=key) == (422, "key_reused")
    assert gate.player().note(headers=key)["version"] == 7


def test_undo_and_amend_take_a_key_too(gate):
    version = gate.note()["version"]
    amendment = {"event": version, "command": {"type": "note", "text": "Better"}}
    for path, body in (("/amend", amendment), ("/undo", {"event": version + 2})):
        first, second = (gate.post(path, body, headers={"Idempotency-Key": path}) for _ in range(2))
        assert first == second
    assert gate.get()["version"] == version + 3


def test_if_match_is_in_the_viewers_own_numbers(gate):
    gate.note(secret=True)
    assert gate.refused("POST", "/commands", HIDE, headers={"If-Match": '"3"'}) == (412, "stale_version")
    assert gate.player("kira").play(**HIDE, headers={"If-Match": '"3"'})["version"] == 4
    assert gate.note(headers={"If-Match": '"5"'})["version"] == 6


def test_simultaneous_commands_are_applied_one_after_the_other(gate):
    with ThreadPoolExecutor(16) as pool:
        events = list(pool.map(lambda n: gate.note(f"Note {n}"), range(48)))
    assert sorted(event["version"] for event in events) == list(range(4, 52))


@pytest.mark.parametrize(
    ("body", "status", "code", "says"),
    [
        (b'{"type": "hide", ', 422, "invalid_request", "not valid JSON"),
        (b"\xff\xfe", 422, "invalid_request", "not valid JSON"),
        (b"[" * 5_000, 422, "invalid_request", "not valid JSON"),
        (b'{"type": "note", "text": "\\ud800"}', 422, "invalid_request", "not valid JSON"),
        (b'{"type": "hyde"}', 422, "unknown_command", "hide, sneak"),
        (b'{"type": "hide", "actor": "kira", "stunt": 1}', 422, "invalid_request", "no field `stunt`"),
        (b'{"type": "hide"}', 422, "invalid_request", "`actor`"),
        (b'{"type": "hide", "actor": "kyra"}', 422, "unknown_character", "kyra"),
        (b'{"type": "hide", "actor": "kira", "rolls": {"kira.stealth": {"faces": [7]}}}', 422, "wrong_faces", "8 dice"),
        (
            b'{"type": "hide", "actor": "kira", "rolls": {"kira.stealth": {"dice": "2"}}}',
            422,
            "invalid_request",
            "whole number",
        ),
        (b'{"type": "sneak", "actor": "kira"}', 409, "not_hidden", "`hide` first"),
        (b'{"type": "disclose", "event": 99}', 409, "no_rolls", "99"),
        (b'{"type": "add_character", "name": "%s"}' % (b"x" * 201), 422, "invalid_request", "200"),
        (b'{"type": "note", "text": "%s"}' % (b"x" * 10_001), 422, "invalid_request", "10000"),
        (b" " * (2**20 + 1), 413, "too_large", "1 MiB"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_bad_input_says_what_to_do_and_stores_nothing(gate, body, status, code, says):
    assert gate.refused("POST", "/commands", content=body) == (status, code)
    assert says in gate.detail
    assert gate.get()["version"] == 3


def test_a_huge_body_with_no_declared_length_is_refused_too(gate):
    assert gate.refused("POST", "/commands", content=iter([b" " * 2**19] * 3)) == (413, "too_large")


def test_bad_parameters_and_unknown_routes_are_problems_too(gate):
    assert gate.refused("GET", "/events", limit=1_001) == (422, "invalid_request")
    assert "1000" in gate.detail
    assert gate.refused("GET", view="tabel") == (422, "invalid_request")
    assert gate.refused("GET", "/nowhere") == (404, "not_found")
    assert gate.campaign.refused("POST", "/encounters", {"name": "x", "options": {"alertness": 1}}) == (
        422,
        "invalid_request",
    )


def test_any_text_survives_the_store(gate):
    text = "\x00 {0} %s ' \" \\ \u2028 \n 🗝"
    gate.play("add_character", name=text, side=text, place=text, traits={"stealth_pool": 3})
    gate.play("hide", actor=list(gate.get()["characters"])[-1])
    assert text in gate.events()[-1]["summary"]
    assert gate.campaign.get("/analytics/charts")["analytics"]["stealth"][0]["name"] == text


def test_a_total_for_a_missing_trait_is_stored_with_no_pool(gate):
    gate.play("add_character", name="Cook")
    gate.play("hide", actor="cook", rolls=totals(cook_stealth=2))
    roll, _ = gate.campaign.imported(gate.export()).events()[-1]["rolls"]
    assert (roll["pool"], roll["faces"], roll["total"]) == (None, [], 2)


def test_a_preview_stores_nothing_and_shows_no_dice(gate):
    preview = gate.post("/preview", HIDE)
    assert [(roll["key"], roll["pool"], "faces" in roll) for roll in preview["rolls"]] == [
        ("kira.stealth", 8, False),
        ("guard.awareness", 4, False),
    ]
    assert (0.5 < preview["chance"] < 1, gate.get()["version"]) == (True, 3)


def test_a_review_warns_of_a_cue_that_has_lost_its_cause(gate):
    gate.play("set_cue", name="Geese", when={"spotted": True}, command={"type": "note", "text": "Honk"})
    hide = gate.play(**HIDE, rolls=totals(kira_stealth=0, guard_awareness=3))
    gate.play("play_cue", name="Geese")
    for stealth, warned in ((1, 0), (5, 1)):
        command = hide["command"] | {"rolls": totals(kira_stealth=stealth, guard_awareness=3)}
        review = gate.post("/amend", {"event": hide["version"], "command": command, "dry_run": True})["comparison"]
        assert sum("The cue Geese would no longer come due" in each for each in review["warnings"]) == warned


def test_an_amendment_is_all_or_nothing_and_a_dry_run_is_nothing(gate):
    secret = gate.note(secret=True)["version"]
    hide = gate.play(**HIDE, rolls=totals(kira_stealth=5, guard_awareness=0))["version"]
    gate.play("sneak", actor="kira")
    assert gate.refused("POST", "/amend", {"event": hide, "command": None}) == (409, "amend_conflict")
    dry = gate.post("/amend", {"event": secret, "command": None, "dry_run": True})
    assert (gate.get()["version"], dry["comparison"]["table_sees_replay"], len(dry["comparison"]["warnings"])) == (
        6,
        False,
        0,
    )
    assert [action["changed"] for action in dry["comparison"]["actions"]] == [True, False, False]
    real = gate.post("/amend", {"event": secret, "command": None})
    assert (real["state"], real["events"]) == (dry["state"], gate.events()[6:])
    assert [event["undone"] for event in gate.events()[3:]] == [True] * 3 + [False] * 3


def test_tactics_carry_only_from_the_same_campaign(owner):
    first = owner.campaign("selnalora").gate()
    first.play("hide", actor="kira", tactic="smoke")
    assert first.campaign.gate(carry_tactics_from=first.id).get()["characters"]["kira"]["tactics"] == {"smoke": 1}
    body = {"name": "x", "options": {"carry_tactics_from": first.id}}
    assert owner.campaign("selnalora").refused("POST", "/encounters", body) == (422, "unknown_encounter")


def test_an_amendments_review_says_in_plain_words_what_would_differ(gate):
    link = {"type": "link", "between": ["cellar", "crypt"]}
    event = gate.play(**link)["version"]
    review = gate.post("/amend", {"event": event, "command": link | {"sight": True}, "dry_run": True})["comparison"]
    assert review["afterwards"] == ["The way between cellar and crypt would be open and in sight."]
    gate.play("set_thing", name="Key", place="main")
    event = gate.play("take", actor="kira", thing="Key")["version"]
    review = gate.post("/amend", {"event": event, "command": None, "dry_run": True})["comparison"]
    assert review["afterwards"][0] == "Key would be at main."


def test_an_amendments_review_tells_of_a_later_change_to_standing_stealth(gate):
    def hide(total):
        return {**HIDE, "rolls": totals(kira_stealth=total)}

    gate.play("remove_character", actor="guard")
    event = gate.play(**hide(3))["version"]
    gate.play("sneak", actor="kira", rolls=totals(kira_stealth=4))
    review = gate.post("/amend", {"event": event, "command": hide(8), "dry_run": True})["comparison"]
    sneak = review["actions"][-1]
    assert (sneak["changed"], sneak["after"]) == (True, "Kira sneaks. Kira's Stealth drops from 8 to 4.")
    assert review["afterwards"] == ["Kira: stealth 3 → 4."]


def test_an_amendments_review_shows_no_ids(gate):
    def join(kira):
        return {"type": "join_battle", "rolls": totals(kira_join_battle=kira, guard_join_battle=3)}

    event = gate.play(**join(1))["version"]
    review = gate.post("/amend", {"event": event, "command": join(5), "dry_run": True})["comparison"]
    assert review["afterwards"][-1] == "The scene: a change to whose turn it is, a change to the turn order."


def test_an_amendments_review_does_not_say_that_a_full_pool_was_none(gate):
    gate.play("adjust", actor="kira", set={"permanent_willpower": 6})
    event = gate.play("search", actor="kira")["version"]
    command = {"type": "search", "actor": "kira", "rolls": {"kira.awareness": {"willpower": True}}}
    review = gate.post("/amend", {"event": event, "command": command, "dry_run": True})["comparison"]
    assert review["afterwards"] == ["Kira: willpower would be 5."]
