"""What is offered is what the rules accept. Every candidate is sent, and played for real, to find out."""

from collections import Counter
from dataclasses import replace
from typing import Literal

import pytest

from domain.errors import Problem
from domain.games.registry import GAMES
from domain.rulebook.admission import STORYTELLER
from domain.rulebook.command import Nothing, SceneCommand, TargetedAction
from domain.rulebook.moves.candidates import Harmless, Option, Targets
from domain.rulebook.objection import Objection
from tests.support.casts import KNIFE, TRAITS, fight, under_stealth, vault
from tests.support.random_players.random_play import random_steps, seeded_table
from tests.support.table import Table, audience, seat

BOW = KNIFE | {"name": "Bow", "range": "long", "ranged": "archery"}


def written(fields, blanks=True):
    """A candidate as a client would write it, with or without the fields that are left to the sender."""
    command = {}
    for path, value in fields.items():
        name, _, inner = path.removesuffix("?").partition(".")
        value = list(value) if isinstance(value, tuple) else value
        if blanks or not path.endswith("?"):
            command[name] = {**command.get(name, {}), inner: value} if inner else value
    return command


class Sender:
    """Works out by trial what one character, or with no `id` the scene, should be offered."""

    def __init__(self, table, player, id=None):
        self.table, self.scene = table, table.encounter.scene_for(audience(player))
        self.actor, self.player, self.by = self.scene.characters.get(id), player, seat(id) if player else STORYTELLER

    def accepted(self, fields):
        command = written(fields) | ({} if self.actor else {"override": "The scene's offers may need one."})
        try:
            self.table.decide(command, self.by)
        except Problem as problem:
            return problem.code in ("missing_trait", "place_needed")
        return True

    def legal(self, type, kind, candidates):
        """Each accepted candidate that makes an offer, with its targets."""
        for candidate in candidates:
            fields = {"type": type, **({"actor": self.actor.id} if self.actor else {}), **candidate}
            aims = [{"target": id} for id in self.scene.characters] if kind.needs_target else [{}]
            if aims := [aim for aim in aims if self.accepted(fields | aim)]:
                allies = [aim for aim in aims if aim and self.scene.characters[aim["target"]].side == self.actor.side]
                yield fields | (allies or aims)[0], aims
                if not kind.offers_each:
                    return

    def choices(self, fields, aims):
        command, legal = self.table.declaration(written(fields), self.by).command, {}
        for name, listed in command.choices(self.scene, self.actor).items():
            if isinstance(listed, Targets):
                tried = {c.id: [{**dict(listed.along_with), "target": c.id}] for c in self.suggested(listed)}
            else:
                listed = [c["value"] for c in listed.of_the_storyteller] if isinstance(listed, Harmless) else listed
                options = [Option(each, each) if isinstance(each, str) else each for each in listed]
                tried = {o.value: [{**aim, **dict(o.along_with), name: o.value} for aim in aims] for o in options}
            legal[name] = {value for value, ways in tried.items() if any(self.accepted(fields | way) for way in ways)}
        return legal | ({"target": {aim["target"] for aim in aims}} if command.needs_target else {})

    def suggested(self, targets):
        for other in self.scene.characters.values():
            if other.side != self.actor.side:
                yield from [other] * (targets.hiding_enemies or not other.hiding)
            elif targets.allies and other.place == self.actor.place:
                yield other

    def expected(self):
        """Her `actions` with their targets, and the command and choices of each offer."""
        actions, moves = {}, []
        for type, kind in self.table.game.by_type.items():
            if not self.actor:
                if issubclass(kind, SceneCommand):
                    moves += self.legal(type, kind, kind.scene_candidates(self.scene))
            elif kind.sender != "storyteller" and "actor" in kind.model_fields and (self.player or not kind.is_request):
                plain = [*self.legal(type, kind, () if kind.is_request else kind.candidates(self.scene, self.actor))]
                if plain:
                    actions[type] = [aim["target"] for aim in plain[0][1] if aim]
                moves += plain or self.legal(type, kind, kind.fallbacks(self.scene, self.actor))
        return actions, [(written(fields, blanks=False), self.choices(fields, aims)) for fields, aims in moves]


def check(table, player, id=None):
    """Gives the types that were offered, and the fields that had a choice."""
    state = table.view(table=player, offers=True)
    shown = state["characters"][id] if id else state
    actions, expected = Sender(table, player, id).expected()
    assert {type: shown["targets"].get(type, []) for type in shown.get("actions", ())} == actions
    offered = [
        (offer["command"], {name: {c["value"] for c in each} for name, each in offer.get("choices", {}).items()})
        for offer in shown["offers"]
    ]
    assert sorted(offered, key=lambda each: each[0]["type"]) == sorted(expected, key=lambda each: each[0]["type"])
    return [name for sent, choices in offered for name in (sent["type"], *filter(choices.get, choices))]


@pytest.mark.parametrize("player", [False, True], ids=["storyteller", "player"])
@pytest.mark.parametrize(
    ("ruleset", "reached"),
    [
        ("exalted3", {"attack", "gambit", "activate", "deactivate", "delay", "weapon", "to", "pool"}),
        ("selnalora", {"ambush", "sneak", "end_turn", "tactic", "element", "to", "target"}),
    ],
)
def test_a_move_is_offered_just_if_it_would_be_accepted(ruleset, reached, player):
    seen = Counter()
    for seed in range(4):
        table, rng = seeded_table(ruleset, seed)
        if ruleset == "exalted3":
            table.set("kira", attacks=[KNIFE, BOW])
        for _ in random_steps(table, rng, 80):
            state = table.view(table=player)
            shown = [id for id, c in state["characters"].items() if "traits" in c]
            if "weapon" not in seen and "attack" in state["characters"].get("kira", {}).get("actions", ()):
                seen.update(check(table, player, "kira"))  # She alone has a choice of weapons.
            if "deactivate" not in seen and "deactivate" in state["characters"].get("kira", {}).get("actions", ()):
                seen.update(check(table, player, "kira"))
            if shown and rng.random() < 0.3:
                seen.update(check(table, player, rng.choice([id for id in state["acting"] if id in shown] * 6 + shown)))
                seen.update([] if player else check(table, player))
    assert reached <= seen.keys()


@pytest.mark.parametrize("player", [False, True], ids=["storyteller", "player"])
def test_the_same_holds_where_random_play_seldom_goes(player):
    tied = fight(kira=5, guard=5, cook=3)
    tied.set("kira", full_size=2)
    assert {"also", *["clash"] * (not player)} <= {*check(tied, player, "kira")}

    held = fight(hidden=True, guard=4, kira=9)
    assert {"ambush", "hold_at_bay"} <= {*check(held, player, "kira")}
    held.play("hold_at_bay", "kira", target="guard")
    assert check(held, False, "guard").count("hold_round") == 3
    held.play("hold_round", "guard", response="struggle")
    assert "attack" in check(held, player, "kira")

    for alertness, air, affordable in ((None, 1, True), (None, 8, False), (0, 8, True)):
        table = vault(party=("Kira", "Bram"), alertness=alertness)
        table.set("kira", arts=[{"name": "Veil", "covers": True}])
        assert "covered.bram" in check(under_stealth(table, kira=10), player, "kira")
        table.play("ambush", "kira", covered={"bram": "kira"}, warden_air=air)
        assert ("bonus_ki.bram" in check(table, player, "kira" if player else None)) == affordable


class Hand(TargetedAction):
    """A command that knows nothing of either game."""

    type: Literal["hand"]
    thing: str

    title, records, group = "Hand over", "handed", "Loot"
    instant = offers_each = targets_allies = True

    @classmethod
    def candidates(cls, scene, actor):
        return [{"thing": thing} for thing in ("key", "anvil", "sword")]

    def wording(self, scene, actor):
        return {"label": f"Hand over the {self.thing}"}

    def objections(self, scene, actor):
        return [Objection("too_heavy", "It is too heavy.")] * (self.thing == "anvil")

    def target_objections(self, scene, actor, target):
        return [Objection("unwanted", "{target} does not want it.")] * (target.in_party != (self.thing == "key"))

    def play(self, play) -> Nothing:
        return {}


@pytest.mark.parametrize("ruleset", ["exalted3", "selnalora"])
def test_a_shared_command_is_offered_with_no_word_of_it_in_a_guide(monkeypatch, ruleset):
    monkeypatch.setitem(GAMES, ruleset, replace(GAMES[ruleset], commands=(*GAMES[ruleset].commands, Hand)))
    table = Table(ruleset)
    for name, side in (("Kira", "party"), ("Bram", "party"), ("Guard", "foes")):
        table.add(name, side, **TRAITS[ruleset][0])
    assert table["kira"]["targets"]["hand"] == ["bram", "guard"]
    offers = table.view(table=True, offers=True)["characters"]["kira"]["offers"]
    assert [(o["label"], o["command"]["target"], o["instant"]) for o in offers if o.get("group") == "Loot"] == [
        ("Hand over the key", "bram", True),
        ("Hand over the sword", "guard", True),
    ]


WITH_ANOTHER_FIELD = ("against", "reorder")  # One is shown only with a target, and the other can be paid in Alertness.


def fixed_answers(kind):
    """Each tick of a command's sheet, and each answer of a field that has a fixed few."""
    for name, field in kind.model_json_schema()["properties"].items():
        plain = field.get("anyOf", [field])[0]
        if name not in ("type", "ask", "end_turn", "free", *WITH_ANOTHER_FIELD, *kind.storyteller_fields):
            yield from (
                (name, value) for value in ([True] if plain.get("type") == "boolean" else plain.get("enum", ()))
            )


def test_a_sheet_shows_no_tick_or_answer_that_would_only_be_refused():
    refused, tried = set(), set()
    for ruleset, seed in [*(("exalted3", seed) for seed in range(4)), ("selnalora", 0)]:
        answers = {type: [*fixed_answers(kind)] for type, kind in GAMES[ruleset].by_type.items()}
        table, rng = seeded_table(ruleset, seed)
        for _ in random_steps(table, rng, 60):
            state = table.view(table=False, offers=True)
            for id in state["acting"][:1] or rng.sample([*state["characters"]], min(1, len(state["characters"]))):
                sender = Sender(table, False, id)
                for offer in state["characters"][id]["offers"]:
                    sent, choices = offer["command"], offer.get("choices", {})
                    for name, value in answers[sent["type"]]:
                        if name not in choices and sender.accepted(sent):
                            tried.add(name)
                            refused |= set() if sender.accepted(sent | {name: value}) else {(sent["type"], name, value)}
    assert tried
    assert refused == set()
