"""Stock characters and situations."""

from tests.support.table import Table

KNIFE = {"name": "Knife", "withering": 9, "decisive": 6, "damage": 8, "overwhelming": 2}
KIRA = {
    "stealth_pool": 8,
    "awareness_pool": 5,
    "join_battle_pool": 6,
    "athletics_pool": 5,
    "defense": 4,
    "soak": 3,
    "resolve": 3,
    "guile": 3,
    "attacks": [KNIFE],
}
GUARD = {**KIRA, "stealth_pool": 4, "awareness_pool": 4, "join_battle_pool": 4, "defense": 3, "soak": 5}
THIEF = {"earth": "2d8+2", "air": "2d6+1", "fire": "1d6", "speed": 5}
WARDEN = {"earth": "2d6", "air": "2d6+2"}
UNFINDABLE = {"exalted3": GUARD | {"stealth_pool": 150}, "selnalora": WARDEN | {"earth": "2d6+999"}}
CHARMS = [
    {"name": "Soft Step", "purposes": ["stealth"], "motes": 2, "mute": True, "double": 9},
    {"name": "Second Look", "purposes": ["awareness"], "motes": 1, "reroll": [1], "ignores": 2},
    {"name": "Night Cloak", "purposes": ["stealth", "defense"], "motes": 4, "lasts": "scene", "dice": 1, "raises": 1},
    {"name": "Iron Skin", "purposes": ["soak"], "motes": 1, "lasts": "turn", "raises": 2},
]
ESSENCE = {"personal_motes": 13, "peripheral_motes": 33, "permanent_willpower": 5, "excellencies": ["all"]}
ARTS = [{"name": "Mole's Patience", "purposes": ["stealth"], "bonus": 2, "dice": 1, "covers": True}]
GIFTS = {"exalted3": ESSENCE | {"charms": CHARMS, "disengage_pool": 6}, "selnalora": {"arts": ARTS}}
TRAITS = {"exalted3": (KIRA, GUARD), "selnalora": (THIEF, WARDEN)}


def gate(*foes, party=("Kira",), **options):
    """Exalted: the party and a guard, or the foes named, in plain view of each other."""
    table = Table("exalted3", **options)
    for name in party:
        table.add(name, "party", **KIRA)
    for name in foes or ("Guard",):
        table.add(name, **GUARD)
    return table


def hide_from_all(table, actor, stealth=5):
    foes = {f"{id}_awareness": 0 for id, c in table.state["characters"].items() if c["side"] != table[actor]["side"]}
    return table.play("hide", actor, **{f"{actor}_stealth": stealth}, **foes)


def join_battle(table, **initiatives):
    return table.play("join_battle", list(initiatives), **{f"{id}_join_battle": n - 3 for id, n in initiatives.items()})


def fight(hidden=False, **initiatives):
    """Exalted: round 1, with Kira and Bram in the party and anyone else a foe."""
    initiatives = initiatives or {"kira": 8, "guard": 5}
    names = [id.capitalize() for id in initiatives]
    party = [name for name in names if name in ("Kira", "Bram")]
    table = gate(*(name for name in names if name not in party), party=party)
    if hidden:
        hide_from_all(table, "kira")
    join_battle(table, **initiatives)
    return table


def finish_round(table):
    round = table.state["round"]
    while table.state["round"] == round:
        if table.game.ruleset == "selnalora":
            table.play("next_phase")
        else:
            table.play("end_turn", table.state["acting"][0])


def vault(party=("Kira",), **options):
    """Seln Alora: the party and a warden."""
    table = Table("selnalora", **options)
    for name in party:
        table.add(name, "party", **THIEF)
    table.add("Warden", **WARDEN)
    return table


def under_stealth(table, **stealth):
    for id, result in stealth.items():
        table.play("hide", id, tactic=f"trick {table.state['version']}", **{f"{id}_earth": result})
    return table
