"""Things and bodies: taking, carrying and missing them, and what the table knows of them."""

from domain import limits
from domain.encounter.locations import location_of
from domain.encounter.opening import Origins
from tests.support.casts import TRAITS
from tests.support.guards import both_games, errands, guarded, hidden_at, looks, post
from tests.support.manor import PLAYER, last_told, put
from tests.support.table import Table, effects, roll


def whereabouts(state):
    return {name: thing["place"] or thing["carrier"] for name, thing in state["things"].items()}


def sight(table, id):
    return table.view(table=True, offers=True)["characters"][id]["sight"]


def offered(table, actor="kira"):
    offers = table.view(table=True, offers=True)["characters"][actor]["offers"]
    return [offer["label"] for offer in offers if offer.get("group") == "Things"]


def theft(table, hers, his):
    if table.game.ruleset == "exalted3":
        return {"pool": 5, "kira_roll": hers, "guard_awareness": his}
    return {"element": "earth", "kira_earth": hers, "guard_air": his}


def stealth_modifiers(table):
    exalted = table.game.ruleset == "exalted3"
    event = table.play("hide", "kira", **{} if exalted else {"tactic": "crates"})
    table.undo()
    return str(roll(event, "kira.stealth" if exalted else "kira.earth")["modifiers"])


def with_a_body(ruleset, **posts):
    table = guarded(ruleset, victim="road", **posts)
    table.set("victim", down=True)
    return table


@both_games
def test_a_thing_is_taken_carried_given_and_dropped_and_each_is_offered_only_when_it_can_be_done(ruleset):
    table = guarded(ruleset)
    table.add("Bram", "party", "gate", **TRAITS[ruleset][0])
    assert offered(table) == []
    table.play("set_thing", name="Ledger", place="road", goal=True, notes="Forged.", missed=True)
    shown = {"name": "Ledger", "place": "road", "carrier": None, "description": None, "goal": True, "bulky": False}
    assert (table.seen["things"], offered(table), offered(table, "bram")) == ({"Ledger": shown}, ["Take Ledger"], [])
    table.refuses("not_there", "take", "bram", thing="Ledger")
    event = table.play("take", "kira", thing="ledger", by=PLAYER)
    assert (event["summary"], event["rolls"], offered(table)) == ("Kira takes Ledger.", [], ["Drop Ledger"])
    table.refuses("already_carried", "take", "kira", thing="Ledger")
    table.refuses("not_there", "give", "kira", thing="Ledger", target="bram")
    table.play("move", "kira", to="gate")
    assert offered(table) == ["Drop Ledger", "Give Ledger"]
    table.play("give", "kira", thing="Ledger", target="bram", by=PLAYER)
    table.refuses("not_carried", "drop", "kira", thing="Ledger")
    table.play("drop", "bram", thing="Ledger")
    assert whereabouts(table.state) == whereabouts(table.seen) == {"Ledger": "gate"}
    table.undo()
    assert whereabouts(table.seen) == {"Ledger": "bram"}


def test_a_gift_is_offered_to_an_ally_first():
    table = guarded("exalted3", guard="road")
    table.add("Bram", "party", "road", **TRAITS["exalted3"][0])
    table.play("set_thing", name="Ledger", carrier="kira")
    offers = table.view(table=True, offers=True)["characters"]["kira"]["offers"]
    assert [offer["command"]["target"] for offer in offers if offer["label"] == "Give Ledger"] == ["bram"]


def test_setting_a_thing_keeps_what_is_left_out_and_refuses_what_makes_no_sense(monkeypatch):
    table = guarded("exalted3")
    table.refuses("invalid_request", "set_thing", name="Ledger")
    table.refuses("invalid_request", "set_thing", name="Ledger", place="hall", carrier="kira")
    table.refuses("unknown_character", "set_thing", name="Ledger", carrier="nobody")
    table.play("set_thing", name="Ledger", place="study", goal=True, description="Red.")
    table.play("set_thing", name="LEDGER", bulky=True, description=None)
    table.play("set_place", name="study", rename="office")
    shown = {"name": "Ledger", "place": "office", "carrier": None, "description": None, "goal": True, "bulky": True}
    assert table.state["things"] == {"Ledger": shown}
    table.refuses("place_occupied", "remove_place", name="office")
    monkeypatch.setattr(limits, "THINGS", 1)
    table.refuses("too_many_things", "set_thing", name="Key", place="hall")
    table.play("remove_thing", name="ledger")
    table.refuses("unknown_thing", "remove_thing", name="ledger")


@both_games
def test_the_table_knows_what_a_foe_wears_and_the_rest_once_he_is_down_in_their_place(ruleset):
    table = guarded(ruleset, guard="yard")
    table.play("set_thing", name="Keys", carrier="guard", worn=True)
    table.play("set_thing", name="Letter", carrier="guard")
    assert table.seen["things"] == {}
    put(table, "kira", "gate")
    table.set("guard", down=True)
    assert whereabouts(table.seen) == {"Keys": "guard"}
    refusals = {table.refuses("unknown_thing", "take", "kira", thing=name, by=PLAYER) for name in ("Letter", "Nothing")}
    assert len(refusals) == 1
    put(table, "kira", "yard")
    assert offered(table) == ["Take Keys from Guard", "Take Letter from Guard", "Carry Guard"]
    assert table.play("take", "kira", thing="Letter", by=PLAYER)["rolls"] == []


@both_games
def test_the_table_knows_who_has_a_thing_that_it_saw_him_take_but_not_one_that_he_took_unseen(ruleset):
    table = guarded(ruleset, guard="road")
    for name in ("Cup", "Ring"):
        table.play("set_thing", name=name, place="road")
    table.play("take", "guard", thing="Cup")
    put(table, "kira", "gate")
    before = table.seen
    table.play("take", "guard", thing="Ring")
    assert (table.seen, whereabouts(before)) == (before, {"Cup": "guard", "Ring": "road"})
    put(table, "kira", "road")
    assert whereabouts(table.seen) == {"Cup": "guard"}


@both_games
def test_taking_from_a_foe_is_a_roll_and_he_spots_her_if_she_fails(ruleset):
    table = guarded(ruleset, guard="hall")
    table.play("set_thing", name="Keys", carrier="guard", worn=True)
    table.play("set_cue", name="Bell", when={"taken": "keys"})
    hidden_at(table, "kira", "hall")
    event = table.play("take", "kira", thing="Keys", **theft(table, 1, 3))
    assert effects(event, "spotted") == [{"actor": "kira", "by": "guard"}]
    assert (whereabouts(table.state), errands(table)) == ({"Keys": "guard"}, {"guard": ("hall", "intruder")})
    assert ([each["key"][:4] for each in last_told(table)["rolls"]], table["kira"]["hiding"]) == (["kira"], False)
    assert not table.state["cues"]["Bell"]["due"]
    table.undo()
    table.play("take", "kira", thing="Keys", **theft(table, 3, 1))
    assert (whereabouts(table.seen), table["kira"]["hiding"], errands(table)) == ({"Keys": "kira"}, True, {})
    assert table.state["cues"]["Bell"]["due"]


@both_games
def test_a_body_goes_where_she_goes_and_hampers_her_as_a_bulky_thing_does(ruleset):
    table = with_a_body(ruleset)
    assert "-2" not in stealth_modifiers(table)
    table.play("take", "kira", body="victim", by=PLAYER)
    assert "-2" in stealth_modifiers(table)
    table.play("move", "kira", to="gate")
    assert [table.seen["characters"]["victim"][name] for name in ("place", "carried_by")] == ["gate", "kira"]
    assert offered(table) == ["Put Victim out of sight", "Let go of Victim"]
    post(table, "Other", "gate")
    table.refuses("not_down", "take", "kira", body="other")
    table.refuses("already_carried", "take", "other", body="victim")
    table.set("other", down=True)
    table.refuses("hands_full", "take", "kira", body="other")
    table.play("drop", "kira", body="victim")
    table.play("set_thing", name="Chest", carrier="kira", bulky=True)
    assert "-2" in stealth_modifiers(table)


@both_games
def test_a_body_is_let_go_when_it_wakes_or_is_moved_by_hand_or_its_carrier_falls_or_is_removed(ruleset):
    table = with_a_body(ruleset)
    table.play("set_thing", name="Rope", carrier="kira")
    table.play("take", "kira", body="victim")
    for actor, values in (("victim", {"down": False}), ("victim", {"place": "hall"}), ("kira", {"down": True})):
        table.set(actor, **values)
        assert table["victim"]["carried_by"] is None
        table.undo()
    table.play("remove_character", "kira")
    assert (table["victim"]["carried_by"], whereabouts(table.state)) == (None, {"Rope": "road"})


@both_games
def test_a_body_that_is_carried_or_out_of_sight_is_found_only_by_a_search_in_its_place(ruleset):
    table = with_a_body(ruleset, guard="hall")
    table.play("take", "kira", body="victim")
    hidden_at(table, "kira", "gate", stealth=50)
    assert not effects(
        put(table, "guard", "yard", **looks(table, "guard", 0) if ruleset == "exalted3" else {}), "found"
    )
    assert not effects(table.play("drop", "kira", body="victim", out_of_sight=True), "found")
    assert not effects(table.play("search", "guard", **looks(table, "guard", 0)), "found")
    table.play("send", actors=["guard"], to="gate")
    assert not effects(table.play("pass_time"), "found")
    (found,) = effects(table.play("pass_time", **looks(table, "guard", 0)), "found")
    assert (found["body"], errands(table), table["victim"]["out_of_sight"]) == (
        "victim",
        {"guard": ("gate", "body")},
        False,
    )


@both_games
def test_a_guard_who_walks_in_on_a_hider_does_not_search_for_a_body(ruleset):
    table = guarded(ruleset, victim="gate", guard="study")
    table.set("victim", down=True)
    hidden_at(table, "kira", "gate", stealth=50)
    table.play("take", "kira", body="victim")
    table.play("drop", "kira", body="victim", out_of_sight=True)
    table.play("set_patrol", actors=["guard"], route=["study", "gate"])
    arrival = table.play("move", "guard", to="gate", free=True)
    assert (len(arrival["rolls"]), effects(arrival, "found")) == (1, [])


@both_games
def test_a_fallen_friend_is_as_hidden_as_she_who_carries_him(ruleset):
    table = guarded(ruleset, guard="hall")
    table.add("Bram", "party", "study")
    table.set("bram", down=True)
    hidden_at(table, "kira", "study", stealth=30)
    table.play("take", "kira", body="bram")
    assert effects(put(table, "guard", "study"), "seen_in_the_open") == []
    assert errands(table) == {}
    assert sight(table, "bram") == {"guard": False}
    table.play("reveal", "kira")
    assert sight(table, "bram") == {"guard": True}


@both_games
def test_a_body_is_seen_only_when_its_carrier_is(ruleset):
    table = guarded(ruleset, victim="hall", guard="hall")
    table.set("victim", down=True)
    table.play("take", "guard", body="victim")
    table.set("guard", stealth=99)
    table.play("move", "guard", to="road", free=True)
    assert list(table.seen["characters"]) == ["kira"]
    table.play("reveal", "guard")
    assert table.seen["characters"]["victim"]["carried_by"] == "guard"


@both_games
def test_a_thing_is_missed_once_by_the_first_guard_in_sight_of_its_place_and_the_table_is_not_told(ruleset):
    table = guarded(ruleset, guard="study")
    table.play("set_thing", name="Ledger", place="gate", missed=True)
    table.play("set_thing", name="Cup", place="gate")
    table.play("set_cue", name="Bell", when={"found": True})
    table.play("move", "kira", to="gate")
    for name in ("Ledger", "Cup"):
        table.play("take", "kira", thing=name)
    table.play("move", "kira", to="road")
    before, event = table.seen, put(table, "guard", "yard")
    assert effects(event, "found") == [{"by": "guard", "place": "gate", "body": None, "thing": "Ledger"}]
    assert (errands(table), table.state["cues"]["Bell"]["due"]) == ({"guard": ("gate", "missing")}, True)
    assert table.view(False, offers=True)["characters"]["guard"]["offers"][0]["label"] == "Raise the alarm"
    assert (table.seen, effects(post(table, "Second", "gate"), "found")) == (before, [])


@both_games
def test_a_thing_that_is_put_back_or_that_a_guard_has_is_not_missed(ruleset):
    table = guarded(ruleset, guard="study")
    table.play("set_thing", name="Ledger", place="road", missed=True)
    table.play("take", "kira", thing="Ledger")
    table.play("drop", "kira", thing="Ledger")
    put(table, "guard", "road")
    table.play("take", "guard", thing="Ledger")
    assert errands(table) == {}


@both_games
def test_a_new_encounter_has_things_where_they_were_laid_except_what_the_party_brings(ruleset):
    table = guarded(ruleset, guard="road")
    table.play("set_thing", name="Ledger", place="road", goal=True)
    table.play("set_thing", name="Keys", carrier="guard")
    table.play("set_thing", name="Rope", carrier="kira")
    table.set("guard", down=True)
    for name in ("Ledger", "Keys"):
        table.play("take", "kira", thing=name)
    table.play("set_thing", name="Cup", place="hall")
    table.play("drop", "kira", thing="Keys")
    table.play("set_thing", name="Keys", place="study", description="Brass.")
    location, party = location_of(table.encounter, table), table.encounter.scene
    again = Table(ruleset, origins=Origins(location=location))
    assert (whereabouts(again.state), again.seen["things"]) == ({"Ledger": "road", "Keys": "guard", "Cup": "hall"}, {})
    assert again.state["things"]["Keys"]["description"] == "Brass."
    both = Table(ruleset, origins=Origins(location=location, party=party, party_at="gate"))
    assert whereabouts(both.state) == {"Ledger": "kira", "Rope": "kira", "Keys": "guard", "Cup": "hall"}
    assert whereabouts(both.seen) == {"Ledger": "kira", "Rope": "kira"}


@both_games
def test_a_thing_is_taken_from_a_friend_only_on_purpose(ruleset):
    table = guarded(ruleset)
    table.add("Bram", "party", "road", **TRAITS[ruleset][0])
    table.play("set_thing", name="Coin", place="road")
    table.refuses("changed_hands", "take", "kira", thing="Coin", holder="bram")
    table.play("take", "bram", thing="Coin")
    assert "A friend has that" in table.refuses("changed_hands", "take", "kira", thing="Coin", by=PLAYER)
    offers = table.view(table=True, offers=True)["characters"]["kira"]["offers"]
    (offer,) = [offer for offer in offers if offer["command"]["type"] == "take"]
    assert table.send(offer["command"], PLAYER)["summary"] == "Kira takes Coin from Bram."


@both_games
def test_a_cue_or_a_lock_that_names_no_thing_says_so(ruleset):
    table = guarded(ruleset)
    table.play("set_thing", name="Coin", place="road")
    for name, warned in (("coin", False), ("Coinn", True)):
        cue = table.play("set_cue", name="Theft", when={"taken": name})
        door = table.play("link", between=["hall", "vault"], lock=3, key=name)
        assert [f"no thing called {name} yet" in event["summary"] for event in (cue, door)] == [warned] * 2


@both_games
def test_a_link_with_a_lock_is_locked_unless_it_says_otherwise(ruleset):
    table = guarded(ruleset)
    assert "locked" in table.play("link", between=["road", "vault"], lock=3)["summary"]
    table.refuses("no_way", "move", "kira", to="vault")
    table.play("link", between=["road", "vault"], lock=3, walk=True)
    table.play("move", "kira", to="vault")
