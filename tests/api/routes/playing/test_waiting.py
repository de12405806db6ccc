"""A player's action that cannot be played at once: it needs a foe's trait, her own damage dice, or the storyteller."""

import pytest

from tests.support.client import Client, totals

# Against Defense 3 and soak 5, her knife's 8 make a pool of 6.
ATTACK = {"type": "attack", "actor": "kira", "target": "guard"}
HIT = ATTACK | {"rolls": {"kira.attack": {"total": 6}, "kira.damage": {"faces": []}}}
DICE = {"rolls": {"kira.damage": {"faces": [7, 8, 10, 1, 2, 3]}}}


def in_a_fight(gate):
    gate.play("join_battle", rolls=totals(kira_join_battle=5, guard_join_battle=4))
    return gate.player("kira")


@pytest.fixture
def player(gate):
    return in_a_fight(gate)


def waits(client, body, path="/commands", **options):
    response = client.ok("POST", path, body, **options)
    assert response.status_code == 202, response.text
    return f"/proposals/{response.json()['id']}"


def waiting(client):
    (only,) = client.get("/proposals")["waiting"]
    return only


@pytest.mark.parametrize("trait", ["defense", "soak"])
def test_it_waits_for_the_storyteller_if_a_foe_lacks_a_trait_and_only_she_is_told_which(gate, player, trait):
    preview = player.post("/preview", ATTACK)
    gate.play("adjust", actor="guard", set={trait: None})
    assert player.post("/preview", ATTACK) == preview
    proposal = waits(player, ATTACK)
    assert (waiting(gate)["waits_for"], waiting(gate)["missing"]["trait"]) == ("storyteller", trait)
    assert trait not in str(waiting(player))
    assert player.refused("POST", f"{proposal}/answer", {}) == (409, "not_asked")
    assert gate.refused("POST", f"{proposal}/approve") == (409, "missing_trait")
    gate.play("adjust", actor="guard", set={trait: 3})
    assert gate.post(f"{proposal}/approve")["event"]["by_name"] == "Player"


def test_a_trait_that_her_own_character_lacks_is_refused(gate):
    gate.play("adjust", actor="kira", set={"stealth_pool": None})
    assert gate.player("kira").refused("POST", "/commands", {"type": "hide", "actor": "kira"}) == (409, "missing_trait")


def test_an_ambush_on_a_foe_with_no_air_waits_for_the_storytellers_total(owner):
    vault = owner.campaign("selnalora").gate()
    vault.play("adjust", actor="guard", set={"air": None})
    vault.play("adjust", actor="kira", set={"stealth": 20})
    ambush = {"type": "ambush", "actor": "kira"}
    proposal = waits(vault.player("kira"), ambush)
    assert waiting(vault)["missing"] == {"actor": "guard", "trait": "air", "roll": "guard.air"}
    event = vault.post(f"{proposal}/approve", {"command": ambush | {"rolls": totals(guard_air=6)}})["event"]
    assert (event["outcome"]["budget"], event["by_name"]) == (14, "Player")


def test_on_a_hit_she_is_told_the_pool_cannot_back_out_and_finishes_with_answer(gate, player):
    proposal = waits(player, HIT)
    asked = waiting(player)
    assert [(each["key"], each["pool"]) for each in asked["rolls"]] == [("kira.damage", 6)]
    assert (asked["waits_for"], asked["can_withdraw"], gate.get()["version"]) == ("dice", False, 4)
    assert player.refused("DELETE", proposal) == (409, "cannot_withdraw")
    for other in (HIT, {"type": "end_turn", "actor": "kira"}, {"type": "search", "actors": ["kira"]}):
        assert gate.player("kira").refused("POST", "/commands", other) == (409, "answer_owed")

    answer = f"{proposal}/answer"
    assert gate.player("kira").refused("POST", answer, DICE) == (403, "not_your_action")
    for faces in ([7] * 5, [11] * 6):
        assert player.refused("POST", answer, {"rolls": {"kira.damage": {"faces": faces}}}) == (422, "wrong_faces")
    assert player.refused("POST", answer, {"rolls": totals(kira_attack=20)}) == (422, "unknown_roll")
    played = player.post(answer, DICE)
    assert (played["event"]["outcome"]["damage"], played["event"]["approved_by"]) == (4, None)
    assert (played["state"], player.get("/proposals")["waiting"]) == (player.get(), [])
    assert player.refused("POST", answer, DICE) == (409, "already_settled")


def test_a_miss_and_the_right_number_of_dice_do_not_wait(gate, player):
    assert not player.play(**HIT | {"rolls": HIT["rolls"] | totals(kira_attack=2)})["outcome"]["hit"]
    gate.undo()
    assert player.play(**HIT | {"rolls": HIT["rolls"] | DICE["rolls"]})["outcome"]["damage"] == 4


def test_the_servers_attack_roll_does_not_change_while_she_is_asked(gate, player):
    proposal = waits(
        player, ATTACK | {"rolls": {"kira.attack": {"dice": 60, "successes": 3}, "kira.damage": {"faces": []}}}
    )
    faces = [7] * waiting(player)["rolls"][0]["pool"]
    event = player.post(f"{proposal}/answer", {"rolls": {"kira.damage": {"faces": faces}}})["event"]
    assert event["outcome"]["damage"] == len(faces)


@pytest.mark.parametrize("verb", ["answer", "approve"])
def test_the_server_rolls_if_she_gives_no_dice_or_the_storyteller_approves_instead(gate, player, verb):
    event = (player if verb == "answer" else gate).post(f"{waits(player, HIT)}/{verb}", {})["event"]
    assert (event["rolls"][1]["source"], len(event["rolls"][1]["faces"]), event["by_name"]) == ("server", 6, "Player")


@pytest.mark.parametrize(("soak", "pool"), [(7, 4), (2, 9)])
def test_the_pool_that_she_owes_follows_the_scene(gate, player, soak, pool):
    answer = f"{waits(player, HIT)}/answer"
    gate.play("adjust", actor="guard", set={"soak": soak})
    assert waiting(player)["rolls"][0]["pool"] == pool
    assert player.refused("POST", answer, DICE) == (422, "wrong_faces")
    assert f"is {pool} dice" in player.detail
    assert player.post(answer, {"rolls": {"kira.damage": {"faces": [7] * pool}}})["event"]["outcome"]["damage"] == pool


@pytest.mark.parametrize("undone", [False, True])
def test_a_hit_that_has_become_a_miss_asks_her_for_no_dice(gate, player, undone):
    proposal = waits(player, HIT)
    gate.play("adjust", actor="guard", set={"defense": 20})
    assert (waiting(player)["waits_for"], waiting(player)["rolls"]) == ("storyteller", [])
    assert "rolls no damage" in waiting(gate)["reason"]
    if undone:
        gate.undo()
        assert player.post(f"{proposal}/answer", DICE)["event"]["outcome"]["damage"] == 4
    else:
        assert "misses" in gate.post(f"{proposal}/approve")["event"]["summary"]


def test_if_it_cannot_be_played_when_she_answers_it_goes_back_to_the_storyteller(gate, player):
    proposal = waits(player, HIT)
    gate.play("adjust", actor="guard", set={"soak": None})
    assert waits(player, DICE, f"{proposal}/answer") == proposal
    assert (waiting(gate)["waits_for"], waiting(gate)["missing"]["trait"]) == ("storyteller", "soak")
    gate.undo()
    assert gate.post(f"{proposal}/approve")["event"]["outcome"]["damage"] == 4


def test_the_storyteller_can_let_her_off_the_dice_that_she_owes(gate, player):
    proposal = waits(player, HIT)
    gate.ok("POST", f"{proposal}/decline", {})
    assert player.play("end_turn", actor="kira")["type"] == "turn_ended"


def test_under_approval_it_is_approved_and_then_answered(gate, player):
    gate.play("set_approval", approval=True)
    proposal = waits(player, HIT)
    assert (waiting(player)["rolls"], player.refused("POST", f"{proposal}/answer", DICE)) == ([], (409, "not_asked"))
    waits(gate, {}, f"{proposal}/approve")
    event = player.post(f"{proposal}/answer", DICE)["event"]
    assert (event["outcome"]["damage"], event["by_name"], event["approved_by"]) == (4, "Player", "storyteller")


@pytest.mark.parametrize("unapproved", [{"successes": 50}, {"dice": 50}, {"target_number": 2}, {"total": 99}])
def test_under_approval_an_answer_adds_nothing_that_was_not_approved(gate, player, unapproved):
    gate.play("set_approval", approval=True)
    proposal = waits(player, HIT)
    waits(gate, {}, f"{proposal}/approve")
    assert player.refused("POST", f"{proposal}/answer", {"rolls": {"kira.damage": unapproved}})[0] == 422
    assert gate.get()["version"] == 5


def test_each_step_acts_once_with_its_key_even_across_restarts(start):
    node = start()
    gate = Client(node.url).campaign().gate()
    player, attack, answer = in_a_fight(gate), {"Idempotency-Key": "attack"}, {"Idempotency-Key": "answer"}
    proposal = waits(player, HIT, headers=attack)
    node.restart()
    assert waits(player, HIT, headers=attack) == proposal
    assert player.refused("DELETE", proposal) == (409, "cannot_withdraw")
    first = player.post(f"{proposal}/answer", DICE, headers=answer)
    assert player.post(f"{proposal}/answer", DICE, headers=answer) == first
    assert player.refused("POST", f"{proposal}/answer", {}, headers=answer) == (422, "key_reused")
    assert (waits(player, HIT, headers=attack), gate.get()["version"]) == (proposal, 5)


def test_a_players_join_battle_always_waits_and_then_brings_in_everyone(gate):
    player, join = gate.player("kira"), {"type": "join_battle", "actor": "kira", "text": "Draws."}
    assert player.refused("POST", "/commands", join | {"actors": ["guard"]}) == (403, "not_your_character")
    proposal = waits(player, join | {"rolls": totals(kira_join_battle=9)})
    state = gate.post(f"{proposal}/approve")["state"]
    assert (sorted(state["order"]), state["characters"]["kira"]["initiative"]) == (["guard", "kira"], 12)


@pytest.mark.parametrize("decay", [{"total": 1}, {"faces": [1]}])
def test_under_approval_an_entered_decay_waits_and_the_servers_does_not(owner, decay):
    vault = owner.campaign("selnalora").gate(approval=True)
    vault.play("adjust", actor="kira", set={"stealth": 20})
    vault.play("start_combat")
    player, end_turn = vault.player("kira"), {"type": "end_turn", "actor": "kira"}
    assert player.refused("POST", "/commands", end_turn | {"rolls": totals(kira_decay=0)}) == (422, "wrong_faces")
    proposal = waits(player, end_turn | {"rolls": {"kira.decay": decay}})
    assert vault.post(f"{proposal}/approve")["state"]["characters"]["kira"]["stealth"] == 19
    vault.undo()
    assert player.play(**end_turn)["rolls"][0]["source"] == "server"


def test_she_is_told_how_the_storyteller_changed_it_as_far_as_the_table_may_know(gate, player):
    gate.play("set_approval", approval=True)
    stunt = ATTACK | {"text": "Vaults the cart.", "rolls": {"kira.attack": {"stunt": 3}}}
    proposal = waits(player, stunt | {"text": stunt["text"] + " " * 500_000})
    assert waiting(gate)["command"] == stunt
    lesser = stunt | {"rolls": {"kira.attack": {"stunt": 1}}}
    gate.post(f"{proposal}/approve", {"command": lesser | {"defense_bonus": 2, "override": "Cursed"}})
    assert player.get("/proposals")["settled"][0]["played_as"] == lesser


def test_an_amended_action_is_still_her_seats_in_the_analytics(gate):
    event = gate.player("kira").play("search", actor="kira")
    before = gate.campaign.get("/analytics")["spotlight"]
    gate.post("/amend", {"event": event["version"], "command": event["command"] | {"text": "Squints."}})
    assert gate.campaign.get("/analytics")["spotlight"] == before
    assert [row["name"] for row in before] == ["Player"]


@pytest.mark.parametrize(
    ("ruleset", "hide", "key", "most"),
    [("exalted3", {}, "kira.stealth", 16), ("selnalora", {"tactic": "Crates"}, "kira.earth", 18)],
)
def test_a_total_that_her_dice_cannot_reach_waits_for_the_storyteller(owner, ruleset, hide, key, most):
    gate = owner.campaign(ruleset).gate()
    player, hide = gate.player("kira"), {"type": "hide", "actor": "kira", **hide}
    assert player.play(**hide, rolls={key: {"total": most}})["rolls"][0]["total"] == most
    gate.undo()
    proposal = waits(player, hide | {"rolls": {key: {"total": most + 1}}})
    assert (waiting(gate)["waits_for"], waiting(player)["can_withdraw"]) == ("storyteller", True)
    assert f"at most {most}" in waiting(gate)["reason"]
    assert waiting(player)["reason"] == waiting(gate)["reason"]
    assert gate.post(f"{proposal}/approve")["event"]["rolls"][0]["total"] == most + 1


def test_her_declared_bonuses_are_within_reach_and_so_is_any_total_with_no_pool(gate):
    player = gate.player("kira")
    assert player.play("hide", actor="kira", rolls={"kira.stealth": {"total": 21, "stunt": 2}})
    gate.undo()
    gate.play("adjust", actor="kira", set={"stealth_pool": None})
    assert player.play("hide", actor="kira", rolls=totals(kira_stealth=60))


def test_damage_that_her_dice_cannot_reach_waits_and_as_she_knows_that_it_hit_she_cannot_withdraw(gate, player):
    proposal = waits(player, ATTACK | {"rolls": totals(kira_attack=6, kira_damage=13)})
    assert player.refused("DELETE", proposal) == (409, "cannot_withdraw")
    assert gate.post(f"{proposal}/approve")["event"]["outcome"]["damage"] == 13


@pytest.mark.parametrize("finisher", ["storyteller", "new seat"])
def test_a_hit_outlasts_the_seat_that_owes_its_dice(gate, player, finisher):
    proposal, new = waits(player, HIT), gate.player("kira")
    assert new.get("/proposals")["waiting"] == []
    gate.campaign.ok("DELETE", f"/seats/{waiting(gate)['by']}")
    assert waiting(new)["rolls"][0]["pool"] == 6
    played = gate.post(f"{proposal}/approve") if finisher == "storyteller" else new.post(f"{proposal}/answer", DICE)
    assert len(played["event"]["rolls"][1]["faces"]) == 6


def test_the_202_holds_the_proposal_as_its_seat_sees_it(player):
    answer = player.post("/commands", HIT)
    assert [answer["proposal"]] == player.get("/proposals")["waiting"]
    assert (answer["proposal"]["waits_for"], answer["proposal"]["rolls"][0]["pool"]) == ("dice", 6)
