import pytest

from tests.support.client import totals

HIDE = {"type": "hide", "actor": "kira", "rolls": {"kira.stealth": {"stunt": 3}}}


@pytest.fixture
def gate(campaign):
    return campaign.gate(approval=True)


@pytest.fixture
def player(gate):
    return gate.player("kira")


def propose(player, command=HIDE, **options):
    response = player.ok("POST", "/commands", command, **options)
    assert response.status_code == 202
    return f"/proposals/{response.json()['id']}"


def test_an_action_waits_unrolled_and_approval_writes_one_event_with_both_seats(gate, player):
    proposal = propose(player, headers={"Idempotency-Key": "tap"})
    assert propose(player, headers={"Idempotency-Key": "tap"}) == proposal
    (waiting,) = gate.get("/proposals")["waiting"]
    assert (gate.get()["version"], waiting["command"], player.get("/proposals")["waiting"]) == (3, HIDE, [waiting])
    assert gate.player().get("/proposals")["waiting"] == []
    event = gate.post(f"{proposal}/approve")["event"]
    assert (event["version"], event["by"], event["approved_by"]) == (4, waiting["by"], "storyteller")
    assert gate.refused("POST", f"{proposal}/approve") == (409, "already_settled")


def test_the_storyteller_may_change_it(gate, player):
    changed = HIDE | {"rolls": {"kira.stealth": {"stunt": 1}, **totals(guard_awareness=2)}}
    event = gate.post(f"{propose(player)}/approve", {"command": changed})["event"]
    assert (event["command"], event["by_name"]) == (changed, "Player")


def test_it_can_be_declined_or_withdrawn_but_only_by_its_own_seat(gate, player):
    first, second = propose(player), propose(player)
    assert gate.player("kira").refused("DELETE", first) == (403, "not_your_action")
    player.ok("DELETE", first)
    gate.ok("POST", f"{second}/decline", {"message": "No cover."})
    assert [(p["status"], p["message"]) for p in player.get("/proposals")["settled"]] == [
        ("withdrawn", None),
        ("declined", "No cover."),
    ]
    assert gate.get()["version"] == 3


def test_it_is_checked_when_sent_and_again_when_approved(gate, player):
    assert player.refused("POST", "/commands", {"type": "sneak", "actor": "kira"}) == (409, "not_hidden")
    proposal = propose(player)
    gate.play("adjust", actor="kira", set={"stealth_pool": None})
    assert gate.refused("POST", f"{proposal}/approve") == (409, "missing_trait")
    assert len(gate.get("/proposals")["waiting"]) == 1


def test_notes_and_ending_a_turn_never_wait_and_approval_can_be_turned_off(gate, player):
    gate.play("join_battle", rolls=totals(kira_join_battle=5, guard_join_battle=0))
    assert [player.note()["version"], player.play("end_turn", actor="kira")["version"]] == [5, 6]
    gate.play("end_combat")
    gate.play("set_approval", approval=False)
    assert player.play(**HIDE)["approved_by"] is None


def test_a_stream_mentions_proposals_only_when_asked(gate, player):
    with gate.stream(after=3) as plain, gate.stream(after=3, proposals=True) as asked:
        assert next(asked)[0] == "proposals"
        propose(player)
        assert next(asked)[0] == "proposals"
        gate.note()
        assert next(plain)[0] == 4


def test_a_seat_has_twenty_actions_waiting_at_most(player):
    for _ in range(20):
        propose(player)
    assert player.refused("POST", "/commands", HIDE) == (409, "too_many_proposals")
