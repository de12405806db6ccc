"""Nothing that a player can read, or ask without leaving a record, tells two such encounters apart."""

import json

import pytest

from domain.audience import Audience
from domain.encounter.secrecy.telling import telling
from domain.errors import Problem
from domain.rulebook.command import type_of
from projections.analytics.counting import facts_of
from projections.live.alertness import alertness_view
from projections.live.order import order_view
from projections.live.stealth import stealth_view
from tests.support.random_players.random_play import ROOMS, plain_action
from tests.support.random_players.seeds import SEEDS
from tests.support.table import seat
from tests.support.twins import Twins


def question(twins, state):
    """Any command that a player can send, legal or not, with dice of any number."""
    rng, exalted = twins.rng, twins.ruleset == "exalted3"
    actor = rng.choice([*[id for id in state["acting"] if id in ("kira", "bram")] * 5, "kira", "bram"])
    kinds = {type_of(kind): kind for kind in twins.plain.game.commands if kind.sender != "storyteller"}
    own = state["characters"].get(actor, {"actions": [], "targets": {}})
    type = (
        rng.choice([*own["actions"], *list(own["targets"]) * 4] or ["hide"])
        if rng.random() < 0.8
        else rng.choice(list(kinds))
    )
    anyone = [*own["targets"].get(type, []) * 9, *state["characters"], "zzyx", "yeti", "nobody"]
    fields = kinds[type].model_fields
    command = plain_action(state, actor, type, rng, rng.choice(anyone) if "target" in fields else None)
    if type in ("roll", "challenge"):
        del command["target"]
        if rng.random() < 0.5:
            against = rng.choice(["resolve", "awareness", "larceny"]) if exalted else "air"
            command |= {"target": rng.choice(anyone), "against": against, "difficulty": None}
    if "to" in fields:
        command["to"] = rng.choice([*ROOMS, "attic", "CRYPT", "loft"])
    if "thing" in command and rng.random() < 0.3:
        command["thing"] = rng.choice(["Idol", "ledger", "Nothing"])
    if "kind" in fields:
        command["kind"] = rng.choice(["withering", "decisive"])
    if "difficulty" in fields and "target" not in command and type != "unlock":
        command["difficulty"] = 8
    purposes = {"attack": ["attack", "damage"], "ambush": ["attack", "damage"] * exalted, "rush": ["athletics"]}
    purposes |= dict.fromkeys(("hide", "sneak", "ground_roll"), ("stealth" if exalted else "earth",))
    purposes |= {"search": ["awareness" if exalted else "air"]}
    purposes |= dict.fromkeys(("unlock", "disguise"), ("roll" if exalted else "earth",))
    inputs = [{"total": rng.randint(0, 9)}, {"faces": [6] * rng.randint(0, 9)}, {"dice" if exalted else "bonus": 3}, {}]
    inputs += [
        {"excellency": rng.randint(1, 9), "pay_from": "peripheral"} if exalted else {"arts": ["Mole's Patience"]}
    ]
    rolls = {f"{actor}.{purpose}": rng.choice(inputs) for purpose in purposes.get(type, ())}
    return command | {"rolls": rolls, **({"end_turn": rng.random() < 0.3} if "end_turn" in fields else {})}


def answers(table, command):
    """Its preview, and whether it would be refused. To be played and to wait both leave a record."""
    answers = []
    for ask in (table.preview_of, lambda *sent: bool(table.decide(*sent))):
        try:
            answers.append(ask(command, seat("kira", "bram")))
        except Problem as problem:
            answers.append((type(problem), vars(problem)))
    return answers


def history_of(table):
    """At each of the table's versions: the event, what it adds to the analytics, the state and its projections."""
    told = []
    for record, encounter in zip(table.records, table.versions, strict=True):
        if encounter.version >= table.encounter.begins and (own := telling(record, audience=Audience.TABLE)):
            views = [view(encounter, audience=Audience.TABLE) for view in (stealth_view, alertness_view, order_view)]
            told.append(
                (facts_of(record.event, own, audience=Audience.TABLE), table.view(True, encounter, offers=True), views)
            )
    return [(event | {"id": None}, *rest) for event, rest in zip(table.history(table=True), told, strict=True)]


@pytest.mark.parametrize("ruleset", ["exalted3", "selnalora"])
@pytest.mark.parametrize("seed", SEEDS)
def test_twins_that_differ_only_in_secrets_look_the_same_to_a_player(ruleset, seed):
    twins = Twins(ruleset, seed)
    plain, haunted = twins.tables
    for _ in range(240):
        twins.step()
        state = plain.seen
        assert haunted.seen == state
        for command in (question(twins, state) for _ in range(2)):
            assert answers(haunted, command) == answers(plain, command), command
    for ours, theirs in zip(history_of(haunted), history_of(plain), strict=True):
        assert ours == theirs
        assert json.dumps(ours[0]) == json.dumps(theirs[0])  # Even the order of its fields must tell nothing.
    assert plain.seen["version"] > 60
    assert haunted.state["version"] > plain.state["version"] + 30
