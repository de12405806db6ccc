"""The numbers in the examples of Exalted's pages are those of playing them."""

from tests.support.casts import CHARMS, ESSENCE, GUARD, KIRA, fight, finish_round, gate, hide_from_all, join_battle
from tests.support.manual import Page
from tests.support.table import Table, roll

STEALTH, MAGIC, FIGHT = Page("exalted3"), Page("exalted3-essence"), Page("exalted3-fight")


def alone(**traits):
    table = Table("exalted3")
    table.add("Kira", "party", **KIRA, **traits)
    return table


def dice(event, key="kira.stealth"):
    return roll(event, key)["pool"]


def test_hiding():
    table = gate("Guard", "Cook")
    table.play("hide", "kira", kira_stealth=3, guard_awareness=2, cook_awareness=4)
    assert table["kira"]["hidden_from"] == ["guard"]
    STEALTH.says("Kira rolls 3, the guard 2 and the cook 4. Only the cook sees her")

    for stunt, hidden_from in ((0, []), (1, ["guard"])):
        table = gate()
        table.play("hide", "kira", kira_stealth={"total": 3, "stunt": stunt}, guard_awareness=2)
        table.play("search", "guard", guard_awareness=3)
        assert table["kira"]["hidden_from"] == hidden_from
    STEALTH.says("rolls 3 against her standing 3. He finds her, unless she hid with a stunt")


def test_a_guard_walks_in():
    for total, hidden_from in ((1, ["guard"]), (2, [])):
        table = alone()
        table.play("hide", "kira", kira_stealth=2)
        table.add("Guard", place="hall", **GUARD)
        table.play("move", "guard", to="main", guard_awareness=total)
        assert table["kira"]["hidden_from"] == hidden_from
    STEALTH.says("A guard walks in, and at once rolls against that 2")


def test_sneaking_through_empty_rooms():
    table, stands = alone(), []
    table.play("hide", "kira", kira_stealth=4)
    for total in (6, 2):
        table.play("sneak", "kira", kira_stealth=total)
        stands.append(table["kira"]["stealth"])
    STEALTH.says(f"A sneak of 6 through empty rooms leaves it at {stands[0]}, and one of 2 drops it to {stands[1]}")

    table.play("reveal", "kira")
    table.play("hide", "kira", kira_stealth=6)
    STEALTH.says(f"and hides with 6. She is still at {table['kira']['stealth']} ")

    table.play("add_condition", place="main", label="Torchlight", purpose="stealth", amount=-2)
    table.play("add_condition", place="yard", label="Shadow", purpose="stealth", amount=1)
    STEALTH.says(f"into shadow (+1), she rolls {dice(table.play('sneak', 'kira', to='yard'))} dice")


def test_an_ambush_and_a_surprise():
    first, second = fight(hidden=True), fight(hidden=True)
    finish_round(second)
    now, later = (table.play("attack", "kira", target="guard")["outcome"]["defense"] for table in (first, second))
    STEALTH.says(f"in the first round, his Defense is {now}. If she waits for the second, it is {later}.")


def test_a_hold():
    table = fight(hidden=True)
    rounds = table.play("hold_at_bay", "kira", target="guard")["outcome"]["rounds_left"]
    STEALTH.says(f"At Initiative 8 to 5, Kira holds the guard for {rounds} rounds")
    his, hers = table["guard"]["resolve"], table["kira"]["resolve"] - KIRA["resolve"]
    STEALTH.says(f"his Resolve falls to {his} from the start, and hers rises by {hers}")

    struggle = table.play("hold_round", "guard", response="struggle")
    blow = table.play("attack", "kira", target="guard", kira_attack=1, kira_damage=2)
    STEALTH.says(f"A damage roll of 2 does {blow['outcome']['damage']} ")

    table.undo(struggle["version"])
    for _ in range(rounds):
        table.play("hold_round", "guard", response="cooperate")
    more = table.play("hold_showdown", "kira", kira_join_battle=3, guard_join_battle=1)["outcome"]["rounds_left"]
    STEALTH.says(f"he rolls 1, their Initiatives are {table['kira']['initiative']} and {table['guard']['initiative']}.")
    STEALTH.says(f"**Keep holding** for {more} more rounds")


def test_going_to_ground():
    table, pools = fight(hidden=True), []
    table.play("go_to_ground", "kira")
    for _ in range(3):
        pools.append(dice(table.play("ground_roll", "kira", kira_stealth=3, guard_awareness=0)))
        finish_round(table)
    STEALTH.says("Kira rolls {}, {} and {} dice".format(*pools))


def test_a_plain_roll():
    (command,) = STEALTH.json()
    command["rolls"]["kira.roll"]["total"] = 5
    spare = alone(pools={"larceny": 7}).send(command)["outcome"]["threshold"]
    STEALTH.says(f"At difficulty 3, Kira's 5 successes pick the lock with {spare} to spare")


def test_spending():
    charm, sneak = MAGIC.json()
    table = alone(**ESSENCE, charms=[charm, {"name": "Sure", "purposes": ["stealth"], "successes": 1}])
    options = table.preview("hide", "kira", kira_stealth={"charms": ["Sure"]})["options"]
    MAGIC.says(f"Kira can buy only {options['kira.stealth']['excellency']} dice of Stealth")

    table.play("hide", "kira", kira_stealth=4)
    MAGIC.says(f"4 motes make her Stealth {dice(table.send(sneak))} dice")
    MAGIC.says(f"This sneak costs {13 - table['kira']['motes']['personal']} motes")

    table.set("kira", motes={"personal": 3})
    cost = table.preview("roll", "kira", pool="stealth", kira_roll={"excellency": 8})["costs"]["kira"]
    MAGIC.says(f"a spend of 8 takes {cost['peripheral']} peripheral ones")


def test_defending():
    table = fight(kira=5, guard=8)
    table.set("kira", **ESSENCE)
    attack = table.play("attack", "guard", target="kira", kira_defense={"excellency": 4})
    MAGIC.says(f"4 motes make her Defense {attack['outcome']['defense']} ")


def test_a_flare():
    table, flare = alone(**ESSENCE), {"excellency": 5, "pay_from": "peripheral", "total": 4}
    table.play("hide", "kira", kira_stealth=4)
    MAGIC.says(f"loses 3 for glowing, and rolls {dice(table.play('sneak', 'kira', kira_stealth=flare))}.")
    again = table.play("sneak", "kira", to="hall", kira_stealth=flare)
    assert (again["outcome"]["success"], table["kira"]["place"]) == (False, "hall")
    MAGIC.says(f"If she does it again she is {table['kira']['anima']}:")


def test_committed_motes():
    table = alone(**ESSENCE, charms=CHARMS)
    table.play("activate", "kira", charm="Night Cloak")
    table.play("rest", ["kira"])
    MAGIC.says(f"a Charm of 4 personal motes runs, a rest leaves Kira with {table['kira']['motes']['personal']}.")


def test_attacks():
    table = fight()
    damage = dice(table.play("attack", "kira", target="guard", kira_attack=5, kira_damage=3), "kira.damage")
    his, hers = table["guard"]["initiative"], table["kira"]["initiative"]
    FIGHT.says(f"{damage} dice: 8, plus 2, less soak | If they come up 3, he falls to Initiative {his},")
    FIGHT.says(f"and she rises to {hers} ")

    table = fight()
    blow = table.play("attack", "kira", target="guard", kind="decisive", kira_attack=5, kira_damage=3)
    FIGHT.says(f"{dice(blow, 'kira.damage')} dice: her Initiative")
    FIGHT.says(f"loses {table['guard']['damage']} health levels, and she resets to {table['kira']['initiative']} ")


def test_the_order_of_turns():
    table = fight(kira=5, guard=5, bram=4)
    table.play("attack", "kira", target="guard", kira_attack=5, kira_damage=6, end_turn=True)
    assert (table["guard"]["crashed"], table.state["acting"]) == (True, ["guard"])
    FIGHT.says("She crashes the guard, and he still acts before Bram")

    table = fight()
    table.play("attack", "kira", target="guard", kira_attack=0, end_turn=True)
    cleared = table["guard"]["defense"]
    table.add("Bram", "party", **KIRA)
    join_battle(table, bram=7)
    met = table.play("attack", "bram", target="guard")["outcome"]["defense"]
    FIGHT.says(f"Bram goes first, and meets Defense {met}, not {cleared} ")


def test_crashes():
    table = fight()
    table.set("guard", initiative=1)
    table.set("kira", initiative=2)
    table.play("attack", "kira", target="guard", kind="decisive", kira_attack=0)
    FIGHT.says(f"She ends at {table['kira']['initiative']}, and the guard gains {table['guard']['initiative'] - 1} ")

    table = fight(kira=3, guard=8)
    table.play("attack", "guard", target="kira", guard_attack=5, guard_damage=11, end_turn=True)
    table.set("guard", initiative=3)
    was = table["kira"]["initiative"]
    shift = table.play("attack", "kira", target="guard", kira_attack=5, kira_damage=3, kira_join_battle=2)
    last = [effect for effect in shift["effects"] if effect["type"] == "initiative_changed"][-1]
    FIGHT.says(f"from {was} to {last['was']}. She rises to 3, rolls 2 successes, and acts again at {last['now']} ")


def test_a_gambit():
    for total in (0, 5):
        table = fight()
        gambit = table.play("gambit", "kira", target="guard", name="disarm", kira_attack=5, kira_gambit=total)
        FIGHT.says(
            f"{dice(gambit, 'kira.gambit')} dice to disarm the guard, and ends at {table['kira']['initiative']} "
        )


def test_a_clash():
    table = fight(kira=5, guard=5)
    clash = table.play("attack", "kira", target="guard", clash={}, kira_attack=5, guard_attack=3)
    extra = dice(clash, "kira.damage") - KIRA["attacks"][0]["damage"] + GUARD["soak"]
    FIGHT.says(f"With 5 successes to his 3, Kira hits with {extra} extra.")


def test_withdrawing():
    table = gate()
    hide_from_all(table, "kira")
    join_battle(table, kira=30, guard=5)
    table.play("withdraw", "kira", kira_athletics=6)
    finish_round(table)
    table.play("withdraw", "kira", kira_athletics=4)
    assert table["kira"]["initiative"] is None
    FIGHT.says("6 on one turn and 4 on the next will do")


def test_a_bow():
    table, pools = fight(), []
    table.set("kira", attacks=[{"name": "Bow", "withering": 9, "damage": 9, "ranged": "archery", "range": "long"}])
    for _ in range(2):
        table.play("aim", "kira", target="guard")
        finish_round(table)
        pools.append(dice(table.preview("attack", "kira", target="guard", range="medium"), "kira.attack"))
    FIGHT.says("a bow of 9 dice rolls {} after one aim, and {} after two".format(*pools))


def test_a_battle_group():
    table = alone()
    table.add("Guards", **GUARD, full_size=2)
    join_battle(table, kira=9, guards=5)
    full = table["guards"]["magnitude"]
    FIGHT.says(f"Ordinary guards at Size 2 have Magnitude {full}.")

    table.play("attack", "kira", target="guards", kind="decisive", kira_attack=5, kira_damage=3)
    FIGHT.says(f"9 dice that come up 3 take off {full - table['guards']['magnitude']}.")

    table.undo()
    table.play("attack", "kira", target="guards", kira_attack=5, kira_damage=11, guards_rout=1)
    guards, gain = table["guards"], table["kira"]["initiative"] - 9
    FIGHT.says(f"fall to Size {guards['size']} with Magnitude {guards['magnitude']}, and she gains {gain} Initiative")
