"""Seeded random play. It reads only the state that a client would, so it can also drive the API."""

from contextlib import suppress

from domain.errors import Refusal
from tests.support.casts import TRAITS
from tests.support.table import Table

PLACES = ("gate", "gate", "gate", "hall")
ELEMENTS = ("air", "earth", "water", "fire")


def opening_commands(ruleset, secrets=True):
    hero, foe = TRAITS[ruleset]
    cast = [("Kira", "party", "gate"), ("Bram", "party", "gate"), ("Guard", "foes", "gate"), ("Cook", "foes", "hall")]
    cast += [("Rebel", "rebels", "hall"), ("Lurker", "foes", "gate")] if secrets else []
    for name, side, place in cast:
        traits = hero if side == "party" else foe
        yield {"type": "add_character", "name": name, "side": side, "place": place, "traits": traits} | (
            {"secret": True} if name == "Lurker" else {}
        )


def options_for(ruleset, rng):
    if ruleset == "exalted3":
        return {"stealth_ties": rng.choice(["observer", "hider"])}
    return {
        "alertness": rng.choice([None, 0, 10]),
        "alertness_limit": 20,
        "search": rng.choice(["reveals", "wears_down"]),
    }


def plain_action(state, actor, type, rng, target=None):
    """The action with only the fields that it cannot do without."""
    command, seln = {"type": type, "actor": actor}, state["ruleset"] == "selnalora"
    if target:
        command["target"] = target
    if type == "hide" and seln:
        command["tactic"] = rng.choice(["crates", "rafters", "smoke", "crowd", "well"])
    extra = {
        "move": {"to": rng.choice(PLACES)},
        "other_action": {"text": "Waits."},
        "hold_round": {"response": "surrender"},
    }
    return command | extra.get(type, {})


def character_action(state, rng, actors=None):
    characters = state["characters"]
    open_to = {id: c["actions"] for id, c in characters.items() if c["actions"] and (actors is None or id in actors)}
    if not open_to:
        return None
    awaited = [id for id in state["acting"] if id in open_to]
    actor = rng.choice(awaited if awaited and rng.random() < 0.85 else list(open_to))
    weights = {"move": 0.1, "reveal": 0.15, "other_action": 0.2, "rush": 0.2, "release": 0.2, "search": 0.5}
    weights |= {"hold_at_bay": 8, "ground_roll": 8, "ambush": 4, "go_to_ground": 3, "hide": 3, "hold_round": 4}
    type = rng.choices(open_to[actor], [weights.get(each, 1) for each in open_to[actor]])[0]
    targets = characters[actor]["targets"].get(type)
    command = plain_action(state, actor, type, rng, rng.choice(targets) if targets else None)
    if type in ("hide", "sneak", "search") and rng.random() < 0.15:
        group = [id for id in open_to if type in open_to[id] and characters[id]["side"] == characters[actor]["side"]]
        return command | {"actor": None, "actors": group}
    return command | _flourish(state, actor, type, rng)


def _flourish(state, actor, type, rng):
    exalted = state["ruleset"] == "exalted3"
    if type == "sneak":
        return ({"to": rng.choice(PLACES)} if rng.random() < 0.4 else {}) | ({} if exalted else {"difficulty": 10})
    if type in ("hide", "ground_roll") and rng.random() < 0.6:
        return {
            "rolls": {f"{actor}.stealth": {"dice": 8, "stunt": 1}} if exalted else {f"{actor}.earth": {"bonus": 15}}
        }
    if type == "search" and rng.random() < 0.3:
        return {"rolls": {f"{actor}.{'awareness' if exalted else 'air'}": {"total": rng.randint(0, 9)}}}
    if type == "hold_showdown":
        return {"rolls": {f"{actor}.join_battle": {"successes": rng.choice([0, 2])}}}
    if type == "attack":
        return {"kind": rng.choice([None, "decisive"]), "flurry": rng.random() < 0.2}
    if type == "hold_round":
        return {"response": rng.choices(["cooperate", "struggle", "surrender"], [8, 1, 1])[0]}
    if type == "spend_ambush":
        return {"bonus_ki": {actor: rng.choice(ELEMENTS)}, "reorder": rng.random() < 0.5} if rng.random() < 0.7 else {}
    return {}


def scene_command(state, rng, secrets=True):
    anyone, exalted = rng.choice(list(state["characters"]) or ["kira"]), state["ruleset"] == "exalted3"
    purpose = rng.choice(["stealth", "awareness" if exalted else "air"])
    values = [{"stealth": rng.randint(0, 25)}, *([{"secret": rng.random() < 0.3}] if secrets else [])]
    values += [{"initiative": rng.randint(-2, 14)}, {"damage": 0, "surrendered": False}] if exalted else []
    newcomer = rng.choice(list(opening_commands(state["ruleset"], secrets)))
    choices = [
        (1, {"type": "note", "text": "Rain.", "secret": secrets and rng.random() < 0.5}),
        (2, {"type": "adjust", "actor": anyone, "set": rng.choice(values)}),
        (0.3 * (len(state["characters"]) > 2), {"type": "remove_character", "actor": anyone}),
        (0.5, newcomer),
        (0.5, {"type": "end_combat"}),
        (
            0.5,
            {
                "type": "set_conditions",
                "place": "gate",
                "conditions": [{"label": "Fog", "purpose": purpose, "amount": -1}],
            },
        ),
    ]
    if exalted:
        if state["acting"] and (foes := state["characters"][state["acting"][0]]["targets"].get("attack")):
            hold = {"type": "hold_at_bay", "actor": state["acting"][0], "target": foes[0], "override": "A trap"}
            choices += [(3, hold)]
        choices += [(3, {"type": "join_battle"}), (0.5, {"type": "next_round"})]
    else:
        choices += [(0.5, {"type": "start_combat", "place": "gate"}), (5, {"type": "next_phase"})]
        choices += [(0.3, {"type": "new_scene"}), (0.5, {"type": "change_alertness", "amount": rng.randint(-8, 8)})]
    return rng.choices([command for _, command in choices], [weight for weight, _ in choices])[0]


def any_command(state, rng, secrets=True):
    return (rng.random() < 0.78 and character_action(state, rng)) or scene_command(state, rng, secrets)


def random_table(ruleset, rng, secrets=True):
    table = Table(ruleset, seed=rng.randbytes(8), **options_for(ruleset, rng))
    for command in opening_commands(ruleset, secrets):
        table.send(command)
    return table


def random_steps(table, rng, steps, rewinds=0.08):
    """Plays, undoes and redoes, and yields after each event."""
    for _ in range(steps):
        encounter, chance = table.encounter, rng.random()
        with suppress(Refusal):
            if chance < rewinds and encounter.undo:
                table.undo(rng.choice(standing(table)[-3:]))
            elif chance < 0.6 and encounter.redo:
                table.redo()
            else:
                table.send(any_command(table.state, rng))
            yield table.records[-1]


def standing(table):
    """The actions that stand, worked out from the history alone."""
    versions = set()
    for record in table.records[1:]:
        event = record.event
        if event.type == "undone":
            versions -= set(event.outcome["versions"])
        else:
            versions |= set(event.outcome["versions"] if event.type == "redone" else [record.originator_version])
    return sorted(versions)
