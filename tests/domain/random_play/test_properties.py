"""What holds over random legal play, in both games."""

import json
from contextlib import suppress
from copy import deepcopy
from random import Random

import pytest
from pydantic_core import to_jsonable_python

from domain.audience import Audience
from domain.encounter.aggregate import evolve, project, snapshot_of
from domain.encounter.integrity import Integrity
from domain.encounter.log import changes, records
from domain.encounter.secrecy.knowledge import cut_down
from domain.errors import Forbidden, Malformed, Refusal
from domain.rulebook.admission import STORYTELLER
from domain.rulebook.command import type_of
from projections.live.alertness import alertness_view
from projections.live.events import event_view
from projections.live.order import order_view
from projections.live.stealth import stealth_view
from tests.support.casts import UNFINDABLE
from tests.support.random_players.random_play import (
    NOTES,
    any_command,
    character_action,
    plain_action,
    played,
    random_steps,
    random_table,
    seeded_table,
    standing,
)
from tests.support.random_players.seeds import SEEDS
from tests.support.table import seat

pytestmark = [pytest.mark.parametrize("ruleset", ["exalted3", "selnalora"]), pytest.mark.parametrize("seed", SEEDS)]


def values(encounter):
    return changes.between(None, encounter.scene), list(encounter.scene.characters)


def test_the_projections_equal_the_aggregate(ruleset, seed):
    table, _ = played(ruleset, seed, 200)
    for encounter in table.versions:
        for audience in Audience:
            state = table.view(audience is Audience.TABLE, encounter)
            stealth, alertness, order = to_jsonable_python(
                [view(encounter, audience=audience) for view in (stealth_view, alertness_view, order_view)]
            )
            assert stealth["characters"] == {
                id: {name: c[name] for name in ("hiding", "stealth", "hidden_from") if name in c}
                for id, c in state["characters"].items()
            }
            assert (alertness["alertness"], alertness["alarm"]) == (state["alertness"], state.get("alarm", False))
            shared = order.keys() & state.keys() - {"version"}
            assert {name: order[name] for name in shared} == {name: state[name] for name in shared}
            assert order["initiative"] == {id: state["characters"][id]["initiative"] for id in state.get("order", ())}


def test_the_tables_scene_is_the_same_whether_it_is_kept_up_or_cut_afresh(ruleset, seed):
    encounter = None
    for record in played(ruleset, seed, 80)[0].records:
        encounter = evolve(encounter, record)
        assert changes.between(None, encounter.known) == changes.between(None, cut_down(encounter.scene).known)


def test_a_rebuild_from_stored_bytes_equals_the_live_state_with_and_without_snapshots(ruleset, seed):
    (table, _), rng = played(ruleset, seed, 200), Random(seed)
    stored = [
        records.unpack("e", r.originator_version, records.topic_of(r.event.type), records.pack(r.hash, r.body))
        for r in table.records
    ]
    cut = rng.randrange(1, len(stored))
    for rebuilt in (project(None, stored), project(None, [snapshot_of(table.at(cut)), *stored[cut:]])):
        assert snapshot_of(rebuilt) == snapshot_of(table.encounter)
        assert table.view(False, rebuilt) == table.state
    integrity = Integrity()
    assert [integrity.admit(record).hash for record in stored] == [record.hash for record in table.records]


def test_undo_restores_the_earlier_state_exactly_and_redo_the_later(ruleset, seed):
    (table, _), rng = played(ruleset, seed, 200), Random(seed)
    for _ in range(10):
        version, later, last = rng.choice(standing(table)), table.encounter, table.encounter.undo
        table.undo(version)
        assert values(table.encounter) == values(table.at(version - 1))
        table.redo(last)
        assert values(table.encounter) == values(later)
        assert {k: n for k, n in table.encounter.drawn.items() if n} == {k: n for k, n in later.drawn.items() if n}


def test_deciding_never_changes_the_state_that_it_was_given(ruleset, seed):
    table, rng = seeded_table(ruleset, seed)
    before, copy = table.encounter, deepcopy(values(table.encounter))
    for _ in random_steps(table, rng, 100):
        assert values(before) == copy
        before, copy = table.encounter, deepcopy(values(table.encounter))


def accepts(table, command, by):
    try:
        table.decide(command, by)
    except (Refusal, Forbidden):
        return False
    except Malformed as problem:
        if problem.code != "unknown_charm":
            raise
        return False
    return True


def test_a_characters_actions_are_the_ones_that_would_be_accepted(ruleset, seed):
    table, rng = seeded_table(ruleset, seed)
    actions = [c for c in table.game.commands if c.sender != "storyteller" and "actor" in c.model_fields]
    actions = [action for action in actions if not action.is_request]
    for _ in random_steps(table, rng, 150):
        as_player = rng.random() < 0.3
        state = table.view(as_player)
        candidates = [id for id, c in state["characters"].items() if "traits" in c]
        if not candidates:
            continue
        actor = rng.choice(
            [id for id in state["acting"] if id in candidates] + candidates[:1] + [rng.choice(candidates)]
        )
        accepted, place = {}, state["characters"][actor]["place"]
        for action in actions:
            targeted = "target" in action.model_fields and action.model_fields["target"].is_required()
            tries = {
                t: plain_action(state, actor, type_of(action), rng, t)
                for t in (state["characters"] if targeted else [None])
            }
            if action.records == "moved" and state["map"]["links"] and tries[None]["to"] == place:
                tries[None]["free"] = True  # With no way out, staying put is accepted, but is no move to offer.
            if works := [t for t, c in tries.items() if accepts(table, c, seat(actor) if as_player else STORYTELLER)]:
                accepted[type_of(action)] = works
        assert list(accepted) == state["characters"][actor]["actions"]
        assert {name: works for name, works in accepted.items() if works != [None]} == state["characters"][actor][
            "targets"
        ]


def test_play_never_deadlocks(ruleset, seed):
    """From anywhere in a fight, those whom play waits for can bring the round to its end without an override."""
    table, rng = seeded_table(ruleset, seed)
    preferred = ("release", "hold_round", "ground_roll", "end_turn")
    for step, _ in enumerate(random_steps(table, rng, 300)):
        if table.state["status"] != "combat" or step % 5:
            continue
        round = table.state["round"]
        for _ in range(60):
            state = table.state
            if state["round"] > round:
                break
            if state["acting"]:
                actor = state["acting"][0]
                type = next(type for type in preferred if type in state["characters"][actor]["actions"])
                table.send(plain_action(state, actor, type, rng))
            else:
                assert state.get("phase") == "environment" or not table.seen.get("order")
                table.play("next_phase" if ruleset == "selnalora" else "next_round")
        assert table.state["round"] > round


def test_the_table_changes_only_with_an_event_that_it_sees_and_is_told_of_no_one_unknown(ruleset, seed):
    whole, set_up = played(ruleset, seed)
    before = whole.up_to(set_up).seen
    for record in whole.records[set_up:]:
        table = whole.up_to(record.originator_version)
        after = table.seen
        if record.event.table is None:
            assert after == before
        elif record.event.type not in ("undone", "redone"):
            assert after["version"] == before["version"] + 1
            unknown = table.state["characters"].keys() - after["characters"].keys()
            told = json.dumps([event_view(record, audience=Audience.TABLE), after])
            assert NOTES not in told
            assert not [id for id in unknown if f'"{id}"' in told or f'"{id}.' in told]
            names = {c["name"].split()[0] for c in (*after["characters"].values(), *before["characters"].values())}
            assert not [id for id in unknown if (name := table[id]["name"].split()[0]) not in names and name in told]
        before = after


def refusal_of(table, command):
    try:
        table.send(command)
    except (Refusal, Malformed) as problem:
        return problem.code, problem.detail


def test_a_secret_foes_unseen_actions_change_nothing_that_the_table_sees(ruleset, seed):
    rng, plain, haunted = (
        Random(seed),
        random_table(ruleset, Random(seed), False),
        random_table(ruleset, Random(seed), False),
    )
    haunted.add("Zzyx", place="gate", secret=True, **UNFINDABLE[ruleset])
    for _ in range(200):
        command = any_command(plain.state, rng, secrets=False)
        if command["type"] == "join_battle":
            # By default a secret foe counts as an enemy here, which is the storyteller's choice to make.
            command["actors"] = [id for id, c in plain.state["characters"].items() if c["initiative"] is None][:3] or [
                "kira"
            ]
        assert refusal_of(haunted, command) == refusal_of(plain, command)
        joins = {"type": "join_battle", "actors": ["zzyx"]} if ruleset == "exalted3" and rng.random() < 0.2 else None
        with suppress(Refusal):
            haunted.send(joins or character_action(haunted.state, rng, ["zzyx"]))
            event = haunted.records[-1].event
            # His alarm is meant to tell: it puts the others on guard. What he carries off is seen to be gone later.
            lasting = event.type in ("alarm_raised", "take_attempted", "dropped", "given")
            if event.table or lasting or not haunted["zzyx"]["secret"]:
                del haunted.records[-1], haunted.versions[-1]
        assert haunted.seen == plain.seen
    assert [e | {"id": 0} for e in haunted.history(table=True)] == [e | {"id": 0} for e in plain.history(table=True)]
    assert haunted.state["version"] > plain.state["version"] + 20


def test_amending_an_action_to_itself_changes_nothing(ruleset, seed):
    (table, _), rng = played(ruleset, seed, 120), Random(seed)
    version, before = rng.choice(standing(table)[-40:]), table.encounter
    originals = [table.records[v - 1].event for v in standing(table) if v >= version]
    replayed = table.amend(version, originals[0].command)[1:]
    assert values(table.encounter) == values(before)
    assert [event["rolls"] for event in replayed] == [list(event.rolls) for event in originals]
