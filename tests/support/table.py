"""An encounter played in memory, with scripted dice.

`table.play("hide", "kira", kira_stealth=[10, 7, 2], guard_awareness=1)` enters Kira's faces and the guard's total.
A dict is a whole roll input. Any roll left out is made by the server's dice, from a fixed seed.
"""

import json
from copy import copy
from itertools import count

import pytest
from pydantic_core import to_jsonable_python

from domain.audience import Audience
from domain.campaign.aggregate import Listing
from domain.dice.roller import Roller
from domain.encounter.aggregate import evolve
from domain.encounter.log.events import Stamp
from domain.encounter.opening import Origins, open_encounter
from domain.encounter.playing.decide import Wait, citing, decide, decide_for_player, dice_seed
from domain.encounter.playing.preview import preview
from domain.encounter.playing.resolve import Declaration
from domain.encounter.publishing import publish
from domain.encounter.rewinding import amend
from domain.encounter.rewinding import undo as rewind
from domain.errors import Problem
from domain.games.registry import GAMES
from domain.rulebook.admission import STORYTELLER, Authority
from domain.rulebook.play import Context
from domain.values import id_from
from projections.live.events import event_view
from projections.live.state import state_view
from projections.odds.forecast import forecast

NOON = "2026-01-01T12:00:00.000Z"


def audience(table):
    return Audience.TABLE if table else Audience.STORYTELLER


def seat(*characters):
    """It was given each of them as he is, hero or foe."""
    return Authority(frozenset(characters), Audience.TABLE, foes=frozenset(characters))


def effects(event, type):
    return [
        {name: v for name, v in effect.items() if name != "type"}
        for effect in event["effects"]
        if effect["type"] == type
    ]


def roll(event, key):
    return next(each for each in event["rolls"] if each["key"] == key)


class Table:
    def __init__(self, ruleset, seed=b"seed", earlier=None, origins=None, **options):
        self.game, self.seed, self._ids = GAMES[ruleset], seed, count()
        self.records, self.versions, self._views = [], [], {}
        origins = origins or Origins(earlier.encounter.scene if earlier else None)
        self._keep(open_encounter("e", "Test", self.game, self.game.options(**options), origins, self.stamp()))

    @property
    def encounter(self):
        return self.versions[-1]

    @property
    def state(self):
        return self.view(table=False)

    @property
    def seen(self):
        return self.view(table=True)

    def view(self, table, encounter=None, offers=False):
        """Worked out once for each encounter object, so a test must not change it."""
        encounter = encounter or self.encounter
        if (key := (id(encounter), table, offers)) not in self._views:
            view = state_view(encounter, Listing("Test", NOON), audience=audience(table), offers=offers)
            self._views[key] = to_jsonable_python(view), encounter  # Which keeps its id from being used again.
        return self._views[key][0]

    def up_to(self, version):
        """Another table, which has played the same so far."""
        other = copy(self)
        other.records, other.versions = self.records[:version], self.versions[:version]
        return other

    def history(self, table):
        records = self.records[self.encounter.begins - 1 :] if table else self.records
        return [to_jsonable_python(e) for record in records if (e := event_view(record, audience=audience(table)))]

    def __getitem__(self, id):
        return self.state["characters"][id]

    def add(self, name, side="foes", place="main", secret=False, **traits):
        """A secret character is given the id that he would have in the open, for the test to name him by."""
        id = {"id": id_from(name, self.encounter.scene.characters)} if secret else {}
        return self.play("add_character", name=name, side=side, place=place, secret=secret, traits=traits, **id)

    def set(self, actor, **values):
        return self.play("adjust", actor, set=values)

    def play(self, type, actor=None, by=STORYTELLER, **fields):
        return self.send(self.command(type, actor, **fields), by)

    def send(self, command, by=STORYTELLER):
        """The event or, for a player's action that cannot be played yet, the `Wait`."""
        result = self.decide(command, by)
        return result if isinstance(result, Wait) else self._keep(result)

    def decide(self, command, by=STORYTELLER):
        encounter, declaration = self.encounter, self.declaration(command, by)
        if by.is_player:
            stamp = self.stamp()._replace(by="seat", by_name="Player")
            return decide_for_player(encounter, declaration, dice_seed(self.seed, encounter), stamp)
        roller = Roller(dice_seed(self.seed, encounter), encounter.drawn)
        return decide(encounter, declaration, roller, self.stamp(), self._cited(command))

    def publish(self, known_at_fork=None):
        return self._keep(publish(self.encounter, known_at_fork, self.stamp()))

    def refuses(self, code, type, actor=None, **fields):
        with pytest.raises(Problem) as caught:
            self.play(type, actor, **fields)
        assert caught.value.code == code, caught.value.detail
        return caught.value.detail

    def preview(self, type, actor=None, by=STORYTELLER, **fields):
        return self.preview_of(self.command(type, actor, **fields), by)

    def preview_of(self, command, by=STORYTELLER):
        return forecast(
            preview(self.encounter, citing(self.encounter, self.declaration(command, by), self._cited(command)))
        )

    def undo(self, version=None):
        version = version or self.encounter.undo
        return self._keep(rewind.undo(self.encounter, self, version, self.stamp(), {"type": "undo", "event": version}))

    def redo(self, version=None):
        version = version or self.encounter.redo
        return self._keep(rewind.redo(self.encounter, self, version, self.stamp(), {"type": "redo", "event": version}))

    def amend(self, version, command):
        instead = self.declaration(command, STORYTELLER) if command else None
        records, _ = amend.amend(
            self.encounter, self, version, instead, dice_seed(self.seed, self.encounter), self.stamp
        )
        return [self._keep(record) for record in records]

    def command(self, type, actor=None, **fields):
        command = {"type": type} | ({"actors": actor} if isinstance(actor, list) else {"actor": actor} if actor else {})
        for name, value in fields.items():
            roller, _, purpose = name.partition("_")
            if purpose and roller in (*self.encounter.scene.characters, fields.get("name", "").lower()):
                given = value if isinstance(value, dict) else {"faces" if isinstance(value, list) else "total": value}
                command.setdefault("rolls", {})[f"{roller}.{purpose}"] = given
            else:
                command[name] = value
        return command

    def declaration(self, command, by):
        return Declaration.parse(self.game, json.dumps(command).encode(), by, Context())

    def _cited(self, command):
        return self.records[command["event"] - 1] if command["type"] == "disclose" else None

    def stamp(self):
        return Stamp(f"{next(self._ids):032x}", NOON, "storyteller", "Storyteller")

    def at(self, version):
        return self.versions[version - 1]

    def backwards(self, start, stop):
        return reversed(self.records[stop - 1 : start])

    def _keep(self, record):
        self.records.append(record)
        self.versions.append(evolve(self.versions[-1] if self.versions else None, record))
        return to_jsonable_python(event_view(record, audience=Audience.STORYTELLER))
