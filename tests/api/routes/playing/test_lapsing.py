"""An action is for its moment. A late write, a waiting action and an ask all lapse once that has passed."""

import sqlite3
from contextlib import closing

import pytest

from domain import limits
from tests.support.casts import CHARMS, ESSENCE, KIRA, THIEF
from tests.support.client import Client, totals

ATTACK = {"type": "attack", "actor": "guard", "target": "kira", "rolls": totals(guard_attack=0)}
END_TURN = {"type": "end_turn", "actor": "kira"}
SEARCH = {"type": "search", "actor": "kira"}
LATE = (412, "lapsed")


@pytest.fixture
def gate(campaign):
    gate = campaign.gate()
    gate.play("add_character", name="Bram", side="party", traits=KIRA)
    return gate


@pytest.fixture
def kira(gate):
    return gate.player("kira")


@pytest.fixture
def vault(owner):
    """Seln Alora, in the players' phase."""
    vault = owner.campaign("selnalora").gate()
    vault.play("add_character", name="Bram", side="party", traits=THIEF)
    vault.play("start_combat")
    return vault


def fight(gate, *order):
    gate.play("join_battle", rolls=totals(**{f"{id}_join_battle": 9 - 3 * n for n, id in enumerate(order)}))


def end_turns(gate, *ids):
    for id in ids:
        gate.play("end_turn", actor=id)


def seen_by(client):
    return {"Footfall-Seen": str(client.get()["version"])}


def waits(client, command):
    response = client.ok("POST", "/commands", command)
    assert response.status_code == 202, response.text
    return f"/proposals/{response.json()['id']}"


def fates(client):
    listed = client.get("/proposals")
    return [(each["status"], each["message"]) for each in listed["settled"] + listed["waiting"]]


def test_an_end_turn_that_was_held_up_does_not_end_her_next_turn(gate, kira):
    fight(gate, "kira", "bram", "guard")
    gate.note(secret=True)
    seen = seen_by(kira)
    end_turns(gate, "kira", "bram", "guard")
    assert kira.refused("POST", "/commands", END_TURN, headers=seen) == LATE
    assert ("Kira's turn has passed" in kira.detail, gate.get()["acting"]) == (True, ["kira"])
    assert kira.play(**END_TURN, headers=seen_by(kira))["type"] == "turn_ended"


def test_nor_does_it_end_her_first_turn_in_the_next_fight(gate, kira):
    fight(gate, "kira", "bram", "guard")
    seen = seen_by(kira)
    gate.play("end_combat")
    fight(gate, "kira", "bram", "guard")
    assert kira.refused("POST", "/commands", END_TURN, headers=seen) == LATE


def test_a_retry_of_what_went_through_gets_its_first_answer(gate, kira):
    fight(gate, "kira", "bram", "guard")
    headers = seen_by(kira) | {"Idempotency-Key": "tap"}
    first = kira.post("/commands", END_TURN, headers=headers)
    end_turns(gate, "bram", "guard")
    assert (kira.post("/commands", END_TURN, headers=headers), gate.get()["acting"]) == (first, ["kira"])


def test_what_others_do_in_the_same_phase_lapses_nothing(vault):
    kira = vault.player("kira")
    seen = seen_by(kira)
    vault.play("set_approval", approval=True)
    proposal = waits(kira, {"type": "challenge", "actor": "kira", "element": "air", "difficulty": 5})
    vault.play("challenge", actor="bram", element="air", difficulty=5, end_turn=True)
    vault.play("adjust", actor="kira", set={"speed": 4})
    assert vault.post(f"{proposal}/approve")["event"]["type"] == "challenge_made"
    assert kira.play(**END_TURN, headers=seen)["type"] == "turn_ended"


def test_what_she_may_do_out_of_turn_outlasts_the_turns_of_others(gate, kira):
    gate.play("adjust", actor="kira", set=ESSENCE | {"charms": CHARMS})
    fight(gate, "kira", "guard", "bram")
    end_turns(gate, "kira", "guard")
    seen = seen_by(kira)
    end_turns(gate, "bram")
    assert kira.play("activate", actor="kira", charm="Night Cloak", headers=seen)["actor"] == "kira"


def test_secrets_and_amendments_that_leave_her_moment_alone_lapse_nothing(gate, kira):
    secret = gate.note(secret=True)["version"]
    fight(gate, "kira", "bram", "guard")
    end_turns(gate, "kira", "bram", "guard")
    gate.play("set_approval", approval=True)
    seen, _ = seen_by(kira), waits(kira, SEARCH)
    gate.play("add_character", name="Lurker", secret=True, traits=KIRA)
    gate.play("join_battle", actors=["lurker"], rolls=totals(lurker_join_battle=20))
    gate.post("/amend", {"event": secret, "command": None})
    told = gate.note()["version"]
    gate.post("/amend", {"event": told, "command": {"type": "note", "text": "Thunder"}})
    gate.undo()
    for _ in range(limits.EVENTS_BEHIND + 1):
        gate.note(secret=True)
    assert fates(kira) == [("waiting", None)]
    assert kira.play(**END_TURN, headers=seen)["type"] == "turn_ended"


def test_a_late_next_phase_skips_no_phase_but_a_late_note_or_room_is_kept(vault):
    end_turns(vault, "kira")
    seen = seen_by(vault)
    end_turns(vault, "bram")
    assert vault.refused("POST", "/commands", {"type": "next_phase"}, headers=seen) == LATE
    assert vault.note(headers=seen)
    assert vault.play("set_place", name="yard", headers=seen)
    assert vault.play("adjust", actor="bram", set={"speed": 4}, headers=seen)


@pytest.mark.parametrize(
    ("meanwhile", "why"),
    [
        (SEARCH | {"text": "Squints."}, "The same thing has been done since."),
        ({"type": "move", "actor": "kira", "to": "yard"}, "Kira is no longer in main."),
        ({"type": "pass_time"}, "Time has passed."),
        ({"type": "join_battle"}, "Kira is now in a fight."),
        ({"type": "end_encounter"}, "This encounter has ended. The storyteller can undo its ending to play on."),
    ],
)
def test_outside_a_fight_a_write_and_a_waiting_action_lapse_alike(gate, kira, meanwhile, why):
    gate.play("set_approval", approval=True)
    seen, proposal = seen_by(kira), waits(kira, SEARCH)
    gate.play(**meanwhile)
    assert fates(kira) == fates(gate) == [("lapsed", why)]
    assert gate.refused("POST", f"{proposal}/approve") == (409, "already_settled")
    assert (kira.refused("POST", "/commands", SEARCH, headers=seen), kira.detail.endswith(why)) == (LATE, True)


def test_a_version_that_is_too_old_or_not_there_is_refused(gate, kira):
    seen, note = seen_by(kira), {"type": "note", "text": "Hello"}
    for _ in range(limits.EVENTS_BEHIND + 1):
        gate.note()
    for headers in (seen, {"Footfall-Seen": "9999"}):
        assert kira.refused("POST", "/commands", note, headers=headers) == LATE
    assert kira.refused("POST", "/commands", note, headers={"Footfall-Seen": "soon"}) == (422, "invalid_request")


@pytest.mark.parametrize("redone", [False, True])
def test_a_late_command_is_not_told_that_her_turn_has_passed_once_it_is_given_back(vault, redone):
    seen = seen_by(vault)
    if not redone:
        end_turns(vault, "kira")
    vault.undo()
    if redone:
        vault.redo()
    refusal = vault.request("POST", "/commands", END_TURN, headers=seen).json()
    assert (refusal["code"], refusal["detail"].endswith("an undo or a redo.")) == ("lapsed", True)


def test_a_late_hide_does_not_replace_the_stealth_that_a_correction_gave_her(owner):
    vault = owner.campaign("selnalora").gate()
    kira, first = vault.player("kira"), vault.play("hide", actor="kira", tactic="crates", rolls=totals(kira_earth=9))
    search = vault.play("search", actor="guard", rolls=totals(guard_air=12))
    seen = seen_by(kira)
    vault.post("/amend", {"event": first["version"], "command": first["command"] | {"rolls": totals(kira_earth=20)}})
    assert search["outcome"]["found"] == ["kira"]
    assert kira.refused("POST", "/commands", {"type": "hide", "actor": "kira", "tactic": "nets"}, headers=seen) == LATE


def test_a_long_amendment_lapses_nothing_that_it_does_not_touch(gate, kira):
    first, *_ = [gate.note() for _ in range(limits.EVENTS_BEHIND + 2)]
    late = [(kira, seen_by(kira)), (gate, seen_by(gate))]
    gate.post("/amend", {"event": first["version"], "command": {"type": "note", "text": "Thunder"}})
    for (sender, seen), actor in zip(late, ("kira", "guard"), strict=True):
        assert sender.play("search", actor=actor, headers=seen)["type"] == "searched"


def test_one_who_is_overtaken_is_not_told_that_her_turn_has_passed(gate, kira):
    fight(gate, "kira", "bram", "guard")
    gate.play("set_approval", approval=True)
    waits(kira, {"type": "search", "actor": "kira"})
    gate.play("adjust", actor="kira", set={"initiative": 1})
    assert fates(kira) == [("lapsed", "The turn has gone to someone else.")]


def test_an_action_lapses_with_her_turn_for_good_and_both_streams_say_so(vault):
    vault.play("set_approval", approval=True)
    kira = vault.player("kira")
    waits(kira, {"type": "challenge", "actor": "kira", "element": "air", "difficulty": 5})
    with kira.stream(state=True, last=0) as hers, vault.stream(state=True, last=0) as storytellers:
        lists = [(data for name, data in stream if name == "proposals") for stream in (hers, storytellers)]
        assert [len(next(each)["waiting"]) for each in lists] == [1, 1]
        kira.play(**END_TURN)
        assert fates(vault) == [("lapsed", "Kira's turn has passed.")]
        assert [next(each)["settled"][0]["status"] for each in lists] == ["lapsed", "lapsed"]
    vault.undo()
    assert fates(kira) == [("lapsed", "Kira's turn has passed.")]


def test_an_undo_that_takes_her_turn_away_lapses_her_hit_and_frees_her(gate, kira):
    fight(gate, "bram", "kira", "guard")
    end_turns(gate, "bram")
    rolls = totals(kira_attack=6) | {"kira.damage": {"faces": []}}
    waits(kira, {"type": "attack", "actor": "kira", "target": "guard", "rolls": rolls})
    gate.undo()
    assert fates(kira) == [("lapsed", "Kira's turn was undone.")]
    gate.redo()
    assert kira.play(**END_TURN)


def test_her_request_to_join_battle_lapses_when_the_fight_starts(gate, kira):
    waits(kira, {"type": "join_battle", "actor": "kira"})
    fight(gate, "kira", "bram", "guard")
    assert fates(kira) == [("lapsed", "Kira is now in a fight.")]


def test_one_hide_that_is_sent_twice_plays_once_and_her_other_actions_wait_on(gate, kira):
    gate.play("set_approval", approval=True)
    hide = {"type": "hide", "actor": "kira", "rolls": totals(kira_stealth=0)}
    climb, pick = ({"type": "other_action", "actor": "kira", "text": text} for text in ("Climbs.", "Picks the lock."))
    first, _, other, _ = (waits(kira, command) for command in (hide, hide, climb, pick))
    for proposal in (first, other):
        gate.post(f"{proposal}/approve")
    assert [status for status, _ in fates(kira)] == ["approved", "lapsed", "approved", "waiting"]


def test_an_action_that_the_rules_no_longer_allow_lapses_with_their_reason(gate, kira):
    gate.play("hide", actor="kira", rolls=totals(kira_stealth=5, guard_awareness=0))
    gate.play("set_approval", approval=True)
    waits(kira, {"type": "sneak", "actor": "kira"})
    gate.play("reveal", actor="kira")
    ((status, why),) = fates(kira)
    assert (status, "not hid" in why) == ("lapsed", True)


RENAME, REMOVE = {"type": "set_place", "name": "yard", "rename": "court"}, {"type": "remove_place", "name": "yard"}


@pytest.mark.parametrize("there", ["court", "yard", "close"])
@pytest.mark.parametrize("how", ["waits", "is asked", "comes late"])
def test_an_action_follows_a_renaming_and_its_undoing_or_amending(gate, kira, how, there):
    gate.play("set_place", name="yard", known=True)
    gate.play("hide", actor="kira", rolls=totals(kira_stealth=5, guard_awareness=0))
    gate.play("set_approval", approval=how == "waits")
    sneak, seen = {"type": "sneak", "actor": "kira", "to": "Yard"}, {"Footfall-Seen": str(kira.get()["version"])}
    if how != "comes late":
        proposal = waits(kira, sneak) if how == "waits" else waits(gate, sneak | {"ask": True})
    gate.play("set_place", name="main", rename="lane")
    renamed = gate.play(**RENAME)["version"]
    if there == "yard":
        gate.undo()
    elif there == "close":
        gate.post("/amend", {"event": renamed, "command": RENAME | {"rename": there}})
    if how == "comes late":
        state = kira.post("/commands", sneak, headers=seen)["state"]
    else:
        state = (gate.post(f"{proposal}/approve") if how == "waits" else kira.post(f"{proposal}/answer", {}))["state"]
    assert (state["characters"]["kira"]["place"], set(gate.get()["map"]["places"])) == (there, {"lane", there})


def test_it_does_not_follow_an_undo_back_to_a_name_that_she_never_heard(gate, kira):
    gate.play("set_place", name="oubliette")
    gate.play("set_approval", approval=True)
    renamed = gate.play("set_place", name="oubliette", rename="larder")["version"]
    gate.play("link", between=["main", "larder"])
    waits(kira, {"type": "move", "actor": "kira", "to": "larder"})
    gate.post("/undo", {"event": renamed})
    assert fates(kira) == [("lapsed", "The map no longer has a place called larder.")]
    assert "oubliette" not in str(kira.get("/proposals"))


@pytest.mark.parametrize(("change", "known"), [(RENAME, False), (REMOVE, True), (REMOVE, False)])
def test_a_sneak_does_not_bring_back_a_place_and_she_learns_only_of_one_that_she_knew(gate, kira, change, known):
    gate.play("set_place", name="yard", known=known)
    gate.play("hide", actor="kira", rolls=totals(kira_stealth=5, guard_awareness=0))
    gate.play("set_approval", approval=True)
    proposal = waits(kira, {"type": "sneak", "actor": "kira", "to": "Yard"})
    gate.play(**change)
    assert gate.refused("POST", f"{proposal}/approve") == (409, "already_settled" if known else "lapsed")
    assert fates(kira) == [("lapsed", "The map no longer has a place called yard.") if known else ("waiting", None)]


@pytest.mark.parametrize("override", [{}, {"override": "He is quick."}])
def test_an_ask_that_is_played_by_hand_does_not_attack_again(gate, kira, override):
    fight(gate, "guard", "kira", "bram")
    proposal = waits(gate, ATTACK | override | {"ask": True})
    gate.play(**ATTACK)
    assert (fates(gate), fates(kira)) == ([("lapsed", "The same thing has been done since.")], [("declined", None)])
    end_turns(gate, "guard", "kira", "bram")
    assert kira.refused("POST", f"{proposal}/answer", {}) == (409, "already_settled")
    assert "done" not in kira.detail


def test_an_ask_out_of_turn_lapses_with_the_round(gate, kira):
    fight(gate, "guard", "kira", "bram")
    end_turns(gate, "guard")
    waits(gate, ATTACK | {"override": "A parting blow.", "ask": True})
    end_turns(gate, "kira")
    assert fates(gate) == [("waiting", None)]
    end_turns(gate, "bram")
    assert fates(gate) == [("lapsed", "The round has passed.")]


def test_the_same_attack_is_not_asked_twice(gate, kira):
    fight(gate, "guard", "kira", "bram")
    asking, key = ATTACK | {"ask": True}, {"Idempotency-Key": "ask"}
    first = gate.post("/commands", asking, headers=key)
    assert gate.refused("POST", "/commands", asking | {"rolls": {}}) == (409, "already_asked")
    assert (gate.post("/commands", asking, headers=key), fates(kira)) == (first, [("waiting", None)])


@pytest.mark.parametrize(
    "change",
    [
        {"type": "set_cue", "when": {"time": 1}, "command": ATTACK | {"target": "bram"}},
        {"type": "dismiss_cue"},
        {"type": "remove_cue"},
    ],
)
def test_an_ask_about_a_cue_lapses_when_the_cue_changes(gate, kira, change):
    fight(gate, "guard", "kira", "bram")
    gate.play("set_cue", name="Pounce", when={"time": 1}, command=ATTACK)
    proposal = waits(gate, {"type": "play_cue", "name": "Pounce", "ask": True})
    gate.play(**change, name="Pounce")
    assert kira.refused("POST", f"{proposal}/answer", {}) == (409, "already_settled")
    assert fates(gate) == [("lapsed", "Its cue has changed.")]


def test_an_action_lapses_when_its_seat_no_longer_plays_her(gate):
    gate.play("set_approval", approval=True)
    seat = gate.campaign.seat("kira")
    old = gate.but(token=seat["token"])
    proposal, lapsed = waits(old, SEARCH), [("lapsed", "Player no longer plays that character.")]
    gate.campaign.ok("PATCH", f"/seats/{seat['id']}", {"characters": ["bram"]})
    assert fates(old) == fates(gate) == lapsed
    assert gate.refused("POST", f"{proposal}/approve") == (409, "already_settled")
    gate.note()
    gate.campaign.ok("PATCH", f"/seats/{seat['id']}", {"characters": ["kira"]})
    assert fates(old) == lapsed


def test_an_ask_that_another_node_stored_as_its_moment_passed_is_not_played(start):
    node = start()
    gate = Client(node.url).campaign().gate()
    kira, hide = gate.player("kira"), {"type": "hide", "actor": "guard", "rolls": totals(guard_stealth=0)}
    proposal = waits(gate, hide | {"ask": True})
    gate.play(**hide)
    node.stop()
    # A node that has not heard of the ask stores no lapse.
    with closing(sqlite3.connect(node.data / "footfall.sqlite")) as store, store:
        store.execute("DELETE FROM stored_events WHERE topic LIKE 'proposal_settled%'")
    node.start()
    assert kira.ok("POST", f"{proposal}/answer", {}).status_code == 202
    assert gate.refused("POST", f"{proposal}/approve") == (409, "lapsed")


@pytest.mark.parametrize("first", ["bram", "guard"])
def test_a_take_lapses_if_someone_else_got_there_first(gate, kira, first):
    gate.play("set_thing", name="Coin", place="main")
    seen = seen_by(kira)
    gate.play("take", actor=first, thing="Coin")
    assert kira.refused("POST", "/commands", {"type": "take", "actor": "kira", "thing": "coin"}, headers=seen) == LATE
    assert "Coin has changed hands" in kira.detail
