"""The storyteller asks the phones of those who would roll or defend."""

import pytest

from tests.support.casts import CHARMS, ESSENCE, KIRA
from tests.support.client import totals

ATTACK = {"type": "attack", "actor": "guard", "target": "kira", "rolls": totals(guard_attack=6, guard_damage=1)}


@pytest.fixture
def gate(campaign):
    gate = campaign.gate()
    gate.play("adjust", actor="kira", set=ESSENCE)
    return gate


def join(gate, kira=2, guard=6):
    gate.play("join_battle", actors=["kira", "guard"], rolls=totals(kira_join_battle=kira, guard_join_battle=guard))


def ask(gate, command):
    response = gate.ok("POST", "/commands", command | {"ask": True})
    assert response.status_code == 202
    return f"/proposals/{response.json()['id']}"


def waiting(client):
    return client.get("/proposals")["waiting"]


def test_the_defender_prices_her_answer_and_it_plays_the_attack(gate):
    join(gate)
    kira, other = gate.player("kira"), gate.player()
    assert gate.post("/preview", ATTACK)["asks"] == ["kira"]
    proposal, version = ask(gate, ATTACK), gate.get()["version"]
    (question,) = waiting(kira)
    assert question["command"] == {"type": "attack", "actor": "guard", "target": "kira"}
    assert (question["statics"], waiting(gate)[0]["awaited"], waiting(other)) == ({"kira.defense": 4}, ["kira"], [])
    assert other.refused("POST", f"{proposal}/answer", {}) == (404, "not_found")

    defense = {"rolls": {"kira.defense": {"stunt": 1, "excellency": 4}}}
    ahead = kira.post(f"{proposal}/preview", defense)
    assert (ahead["statics"], ahead["costs"]["kira"]["personal"]) == ({"kira.defense": 7}, 4)
    assert (ahead["rolls"], ahead["chance"], ahead["notes"], gate.get()["version"]) == ([], None, [], version)

    played = kira.post(f"{proposal}/answer", defense, headers={"Idempotency-Key": "tap"})
    assert (played["event"]["by"], played["event"]["outcome"]["hit"]) == ("storyteller", False)
    assert kira.post(f"{proposal}/answer", defense, headers={"Idempotency-Key": "tap"}) == played
    assert (waiting(gate), gate.get()["characters"]["kira"]["motes"]["personal"]) == ([], 9)


def test_a_bad_answer_is_hers_to_put_right(gate):
    join(gate)
    kira = gate.player("kira")
    answer = f"{ask(gate, ATTACK)}/answer"
    assert kira.refused("POST", answer, {"rolls": {"kira.defense": {"excellency": 12}}}) == (409, "over_cap")
    assert kira.refused("POST", answer, {"rolls": totals(guard_attack=0)}) == (403, "not_your_character")
    assert kira.refused("POST", answer, {"rolls": totals(kira_stealth=0)}) == (422, "unknown_roll")
    assert kira.refused("POST", answer, {"clash": {}}) == (422, "invalid_request")
    assert kira.post(answer, {})["event"]["type"] == "attack_made"


def test_it_waits_for_every_seat_and_the_storyteller_can_go_on_without_one(gate):
    gate.play("add_character", name="Bram", side="party", traits=KIRA)
    kira, bram = gate.player("kira"), gate.player("bram")
    proposal = ask(gate, {"type": "join_battle"})
    assert [(roll["key"], roll["pool"]) for roll in waiting(bram)[0]["rolls"]] == [("bram.join_battle", 6)]
    assert kira.ok("POST", f"{proposal}/answer", {"rolls": totals(kira_join_battle=9)}).status_code == 202
    assert kira.refused("POST", f"{proposal}/answer", {}) == (409, "already_answered")
    assert (waiting(gate)[0]["awaited"], waiting(kira)[0]["awaited"]) == (["bram"], [])
    assert gate.post(f"{proposal}/approve")["state"]["characters"]["kira"]["initiative"] == 12
    assert bram.refused("POST", f"{proposal}/answer", {}) == (409, "already_settled")


def test_a_hero_who_comes_in_while_it_waits_is_asked_too(gate):
    gate.play("add_character", name="Bram", side="party", place="yard", traits=KIRA)
    kira, bram = gate.player("kira"), gate.player("bram")
    answer = f"{ask(gate, {'type': 'join_battle'})}/answer"
    assert waiting(bram) == []
    gate.play("move", actor="bram", to=gate.get()["characters"]["kira"]["place"])
    assert (waiting(gate)[0]["awaited"], waiting(bram)[0]["awaited"]) == (["kira", "bram"], ["bram"])
    assert kira.ok("POST", answer, {"rolls": totals(kira_join_battle=1)}).status_code == 202
    fighters = bram.post(answer, {"rolls": totals(bram_join_battle=5)})["state"]["characters"]
    assert (fighters["kira"]["initiative"], fighters["bram"]["initiative"]) == (4, 8)


@pytest.mark.parametrize("has_answered", [True, False])
@pytest.mark.parametrize("goes_on", [True, False])
def test_a_hero_who_leaves_while_it_waits_holds_no_one_up(gate, has_answered, goes_on):
    gate.play("add_character", name="Bram", side="party", traits=KIRA)
    kira, bram = gate.player("kira"), gate.player("bram")
    proposal = ask(gate, {"type": "join_battle"})
    if has_answered:
        bram.ok("POST", f"{proposal}/answer", {"rolls": totals(bram_join_battle=5)})
    gate.play("move", actor="bram", to="yard")
    played = gate.post(f"{proposal}/approve") if goes_on else kira.post(f"{proposal}/answer", {})
    assert played["event"]["actors"] == ["kira", "guard"]


def test_when_the_last_who_is_awaited_leaves_it_is_the_storytellers_and_an_undo_asks_him_again(gate):
    gate.play("add_character", name="Bram", side="party", traits=KIRA)
    kira, bram = gate.player("kira"), gate.player("bram")
    kira.ok("POST", f"{ask(gate, {'type': 'join_battle'})}/answer", {})
    gate.play("move", actor="bram", to="yard")
    assert (waiting(gate)[0]["waits_for"], waiting(bram)) == ("storyteller", [])
    gate.undo()
    assert (waiting(gate)[0]["waits_for"], waiting(gate)[0]["awaited"]) == ("answers", ["bram"])


def test_it_lapses_when_no_one_who_was_asked_would_roll(gate):
    gate.play("add_character", name="Bram", side="party", traits=KIRA)
    kira = gate.player("kira")
    ask(gate, {"type": "join_battle"})
    gate.play("move", actor="kira", to="yard")
    assert (waiting(kira), [each["status"] for each in gate.get("/proposals")["settled"]]) == ([], ["lapsed"])


def test_the_question_follows_her_pool(gate):
    kira = gate.player("kira")
    answer = f"{ask(gate, {'type': 'hide', 'actor': 'kira'})}/answer"
    before = waiting(kira)
    gate.play("note", text="Later", secret=True)
    assert waiting(kira) == before
    gate.play("adjust", actor="kira", set={"stealth_pool": 3})
    assert [(roll["key"], roll["pool"]) for roll in waiting(kira)[0]["rolls"]] == [("kira.stealth", 3)]
    assert kira.post(answer, {"rolls": {"kira.stealth": {"faces": [7, 8, 9]}}})["event"]["rolls"][0]["total"] == 3


@pytest.mark.parametrize("heard_of", [True, False])
def test_she_is_told_where_she_is_to_sneak_if_she_has_heard_of_it(gate, heard_of):
    gate.play("set_place", name="yard", known=heard_of)
    gate.play("hide", actor="kira", rolls=totals(kira_stealth=5, guard_awareness=0))
    kira = gate.player("kira")
    ask(gate, {"type": "sneak", "actor": "kira", "to": "yard"})
    assert waiting(kira)[0]["command"].get("to") == ("yard" if heard_of else None)


def test_an_answer_to_what_cannot_be_played_goes_back_to_the_storyteller(gate):
    join(gate)
    kira = gate.player("kira")
    proposal = ask(gate, ATTACK | {"rolls": {}})
    gate.play("adjust", actor="kira", set={"soak": None})
    assert kira.ok("POST", f"{proposal}/answer", {}).status_code == 202
    assert (waiting(gate)[0]["waits_for"], waiting(gate)[0]["missing"]["trait"]) == ("storyteller", "soak")
    assert (waiting(kira)[0]["waits_for"], waiting(kira)[0]["reason"]) == ("answers", None)


def test_she_may_answer_with_a_clash(gate):
    join(gate, kira=6)
    kira = gate.player("kira")
    proposal = ask(gate, ATTACK | {"override": "They act at once"})
    assert waiting(kira)[0]["may"] == ["clash"]
    answer = {"clash": {"kind": "withering"}, "rolls": totals(kira_attack=9)}
    assert kira.post(f"{proposal}/answer", answer)["event"]["outcome"]["clash_winner"] == "kira"


def test_a_secret_foes_sneak_tells_her_only_her_own_roll(gate):
    gate.play("add_character", name="Lurker", secret=True, traits={"stealth_pool": 9})
    kira = gate.player("kira")
    proposal = ask(gate, {"type": "hide", "actor": "lurker", "text": "Lurks.", "rolls": totals(lurker_stealth=50)})
    asked = kira.get("/proposals")
    played = kira.post(f"{proposal}/answer", {"rolls": {"kira.awareness": {"excellency": 2}}})
    assert ([roll["key"] for roll in asked["waiting"][0]["rolls"]], asked["waiting"][0]["command"]) == (
        ["kira.awareness"],
        {},
    )
    assert "lurk" not in str([asked, played, kira.get("/proposals")]).lower()
    assert gate.get()["characters"]["lurker"]["secret"]


def test_no_one_is_asked_against_an_ambush_and_only_the_storyteller_asks(gate):
    kira = gate.player("kira")
    assert kira.refused("POST", "/commands", {"type": "search", "actor": "kira", "ask": True}) == (
        403,
        "storyteller_only",
    )
    gate.play("hide", actor="guard", rolls=totals(guard_stealth=5, kira_awareness=0))
    join(gate)
    assert gate.post("/commands", ATTACK | {"ask": True})["event"]["type"] == "ambush_sprung"


def test_what_she_is_asked_and_what_she_previews_rest_on_no_dice_of_a_foes(campaign):
    def seen_with(guards):
        gate = campaign.gate()
        gate.play("adjust", actor="kira", set={"full_size": 1})
        join(gate, kira=6)
        kira = gate.player("kira")
        rolls = totals(guard_attack=guards, guard_damage=20)
        preview = ask(gate, ATTACK | {"override": "They act at once", "rolls": rolls}) + "/preview"
        clashes = [{"clash": {}, "rolls": totals(kira_attack=n)} for n in (4, 6, 12)]
        answers = [{}, {"rolls": {"kira.defense": {"stunt": 3}}}, *clashes]
        return waiting(kira)[0] | {"id": "", "at": ""}, [kira.post(preview, answer) for answer in answers]

    assert seen_with(1) == seen_with(5) == seen_with(9)


def test_her_preview_of_her_own_attack_does_not_find_out_a_foes_defense(gate):
    join(gate, kira=9)
    kira = gate.player("kira")
    preview = ask(gate, {"type": "attack", "actor": "kira", "target": "guard"}) + "/preview"
    for total in (1, 9):
        rolls = kira.post(preview, {"rolls": totals(kira_attack=total)})["rolls"]
        assert [roll["key"] for roll in rolls] == ["kira.attack"]


def test_she_is_not_told_what_a_hidden_foe_is_doing(gate):
    gate.play("hide", actor="guard", rolls=totals(guard_stealth=5, kira_awareness=0))
    kira = gate.player("kira")
    ask(gate, {"type": "sneak", "actor": "guard", "text": "Creeps up behind her."})
    assert waiting(kira)[0]["command"] == {}


def test_she_is_not_told_where_a_foe_is_about_to_go(gate):
    gate.play("link", between=["main", "yard"])
    join(gate)
    gate.play("adjust", actor="guard", set={"disengage_pool": 5})
    kira = gate.player("kira")
    ask(gate, {"type": "disengage", "actor": "guard", "to": "yard"})
    assert waiting(kira)[0]["command"] == {"type": "disengage", "actor": "guard"}


@pytest.mark.parametrize(("defense", "dice"), [({"stunt": 1}, 6), ({"charms": ["Iron Hide"]}, 5)])
def test_her_choice_counts_against_real_dice_which_are_cut_to_fit(gate, defense, dice):
    gate.play("adjust", actor="kira", set={"charms": [CHARMS[3] | {"name": "Iron Hide", "lasts": "instant"}]})
    join(gate)
    kira = gate.player("kira")
    real = {"guard.attack": {"faces": [7] * 6 + [1] * 3}, "guard.damage": {"faces": [7] * 7}}
    proposal, answer = ask(gate, ATTACK | {"rolls": real}), {"rolls": {"kira.defense": defense}}
    assert list(kira.post(f"{proposal}/preview", answer)["statics"]) == ["kira.defense"]
    assert kira.post(f"{proposal}/answer", answer)["event"]["outcome"]["damage"] == dice


def test_a_cue_whose_command_says_ask_asks_and_its_dice_are_cut_to_fit(gate):
    join(gate, kira=6)
    real = totals(guard_attack=6) | {"guard.damage": {"faces": [7] * 7}}
    command = ATTACK | {"ask": True, "override": "They act at once", "rolls": real}
    gate.play("set_cue", name="Pounce", when={"alarm": True}, command=command)
    kira = gate.player("kira")
    assert gate.ok("POST", "/commands", {"type": "play_cue", "name": "Pounce"}).status_code == 202
    (question,) = waiting(kira)
    assert question["may"] == []  # `play_cue` has no field for a clash.
    played = kira.post(f"/proposals/{question['id']}/answer", {"rolls": {"kira.defense": {"stunt": 1}}})
    assert (played["event"]["outcome"]["damage"], gate.get()["cues"]["Pounce"]["stage"]) == (6, "played")


def test_an_answer_with_a_total_that_her_dice_cannot_reach_goes_to_the_storyteller(gate):
    kira = gate.player("kira")
    proposal = ask(gate, {"type": "hide", "actor": "kira"})
    assert kira.ok("POST", f"{proposal}/answer", {"rolls": totals(kira_stealth=60)}).status_code == 202
    assert "at most 16" in waiting(gate)[0]["reason"]
    assert gate.post(f"{proposal}/approve")["state"]["characters"]["kira"]["stealth"] == 60


def test_with_approval_on_a_stunt_in_an_answer_waits_for_the_storyteller(gate):
    gate.play("set_approval", approval=True)
    kira, search = gate.player("kira"), {"type": "search", "actor": "kira"}
    assert kira.ok("POST", f"{ask(gate, search)}/answer", {}).status_code == 200
    proposal = ask(gate, search)
    assert kira.ok("POST", f"{proposal}/answer", {"rolls": {"kira.awareness": {"stunt": 3}}}).status_code == 202
    assert waiting(gate)[0]["reason"] == "There is a stunt to approve."
    assert gate.post(f"{proposal}/approve")["event"]["rolls"][0]["stunt"] == 3


def test_the_question_follows_her_to_another_seat(gate):
    gate.play("add_character", name="Bram", side="party", traits=KIRA)
    seat = gate.campaign.seat("kira", "bram")
    old, proposal = gate.but(token=seat["token"]), ask(gate, {"type": "join_battle"})
    gate.campaign.ok("PATCH", f"/seats/{seat['id']}", {"characters": ["bram"]})
    new = gate.player("kira")
    for client, id in ((old, "bram"), (new, "kira")):
        (question,) = waiting(client)
        assert (question["awaited"], [roll["key"] for roll in question["rolls"]]) == ([id], [f"{id}.join_battle"])
    assert old.refused("POST", f"{proposal}/answer", {"rolls": totals(kira_join_battle=1)})[0] == 403
    assert old.ok("POST", f"{proposal}/answer", {}).status_code == 202
    played = new.post(f"{proposal}/answer", {"rolls": totals(kira_join_battle=9)})
    assert played["state"]["characters"]["kira"]["initiative"] == 12


def test_a_player_is_asked_for_a_number_that_her_hero_lacks_and_then_for_her_roll(gate):
    gate.play("adjust", actor="kira", set={"join_battle_pool": None})
    battle = {"type": "join_battle", "actors": ["kira", "guard"]}
    assert "asks" not in gate.request("POST", "/preview", battle).json()
    assert gate.refused("POST", "/commands", battle | {"ask": True}) == (409, "missing_trait")
    kira = gate.player("kira")
    assert gate.request("POST", "/preview", battle).json()["asks"] == ["kira"]
    proposal = ask(gate, battle)
    (question,) = waiting(kira)
    assert (question["missing"]["trait"], question["command"]) == ("join_battle_pool", {})
    assert kira.refused("POST", f"{proposal}/answer", {}) == (409, "missing_trait")
    kira.play("adjust", actor="kira", set={"join_battle_pool": 6})
    kira.ok("POST", f"{proposal}/answer", {})
    (question,) = waiting(kira)
    assert (question["missing"], question["rolls"][0]["pool"]) == (None, 6)
    assert kira.post(f"{proposal}/answer", {})["event"]["rolls"][0]["pool"] == 6


def test_a_defender_is_asked_for_each_value_that_she_lacks(gate):
    join(gate)
    gate.play("adjust", actor="kira", set={"soak": None, "defense": None})
    kira = gate.player("kira")
    proposal, given = ask(gate, ATTACK | {"rolls": {}}), set()
    while missing := waiting(kira)[0]["missing"]:
        change = kira.post("/commands", {"type": "adjust", "actor": "kira", "set": {missing["trait"]: 3}})
        gate.post(f"/proposals/{change['id']}/approve")
        kira.ok("POST", f"{proposal}/answer", {})
        given.add(missing["trait"])
    assert (given, waiting(kira)[0]["statics"]) == ({"soak", "defense"}, {"kira.defense": 3})


def test_a_seat_that_has_answered_is_still_told_where_the_group_is_going(gate):
    gate.play("add_character", name="Bram", side="party", traits=KIRA)
    gate.play("set_place", name="yard", known=True)
    gate.play("hide", actors=["kira", "bram"], rolls=totals(kira_stealth=5, bram_stealth=5, guard_awareness=0))
    kira, _ = gate.player("kira"), gate.player("bram")
    kira.ok("POST", f"{ask(gate, {'type': 'sneak', 'actors': ['kira', 'bram'], 'to': 'yard'})}/answer", {})
    gate.play("set_place", name="yard", rename="court")
    assert [(each["command"]["to"], each["awaited"]) for each in waiting(kira)] == [("court", [])]
