"""What a screen offers: the legal choices, likeliest first, what they cost, and the next step.

A guide reads only the scene as an audience knows it, and its finished view of that, so it cannot tell that
audience anything more.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, ClassVar, NotRequired

from typing_extensions import TypedDict

from domain.rulebook.scene import Scene
from domain.values import Json, capital

Shown = Mapping[str, Any]


class Choice(TypedDict):
    value: str
    label: str
    cost: NotRequired[str]


class Offer(TypedDict):
    """`command` can be sent as it is, apart from fields that need typing. `instant` ones need no second look.

    `choices` lists a field's legal values. An empty list means that the field does not apply. One that `waits`
    always goes to the storyteller first. `group` is its heading in a long list.
    """

    label: str
    command: dict[str, Any]
    instant: bool
    likely: bool
    waits: NotRequired[bool]
    group: NotRequired[str]
    cost: NotRequired[str]
    note: NotRequired[str]
    choices: NotRequired[dict[str, list[Choice]]]
    prices: NotRequired[dict[str, int]]


class NextStep(TypedDict):
    text: str
    actor: str | None
    warning: NotRequired[str]


def named(characters: Iterable[Shown]) -> list[Choice]:
    return [{"value": c["id"], "label": c["name"]} for c in characters]


def plainly(values: Iterable[str]) -> list[Choice]:
    return [{"value": value, "label": capital(value)} for value in values]


class Guide:
    """Serves any game as it is. A game's own guide says what is likely, and what things cost."""

    # Actions with nothing to choose and nothing to roll.
    instant: ClassVar[frozenset[str]] = frozenset({"reveal", "end_turn"})
    # The commands of every game, which the screens have their own buttons for.
    common: ClassVar = frozenset(
        {"add_character", "adjust", "remove_character", "set_conditions", "disclose", "set_approval", "end_encounter"}
        | {"set_place", "remove_place", "link", "unlink", "set_patrol", "pass_time"}
        | {"set_cue", "play_cue", "dismiss_cue", "remove_cue"}
    )

    def __init__(self, scene: Scene[Any], state: Shown, commands: Mapping[str, Any], *, storyteller: bool) -> None:
        self.scene, self.state, self.commands, self.storyteller = scene, state, commands, storyteller
        self.characters: Mapping[str, Shown] = state["characters"]
        self.places: dict[str, list[Shown]] = {}
        for character in self.characters.values():
            # The table has a foe who is out of sight only as it last saw him.
            if storyteller or character["in_sight"]:
                self.places.setdefault(character["place"], []).append(character)

    def guided(self) -> Json:
        """The state, with the guidance added."""
        ended = self.state["status"] == "ended"
        self.step = NextStep(text="The encounter has ended.", actor=None) if ended else self.next_step()
        return {
            **self.state,
            "characters": {id: {**c, **self.about(c)} for id, c in self.characters.items()},
            "offers": list(self.scene_offers()) if self.storyteller and not ended else [],
            "next": self.step,
        }

    def about(self, character: Shown) -> Json:
        about: Json = {}
        if (character["side"] == "party" or character["hiding"]) and (self.storyteller or character["in_sight"]):
            about["sight"] = {e["id"]: self.sees(e, character) for e in self.enemies_of(character) if self.watches(e)}
        if "traits" in character:
            about["offers"] = self._ranked(character) if character["actions"] or self.asks(character) else []
        return about

    def _ranked(self, actor: Shown) -> list[Offer]:
        offers = [offer for type in (*actor["actions"], *self.asks(actor)) for offer in self.offers_of(actor, type)]
        for offer in offers:
            if self.state["map"]["links"] and "to" in self.commands[offer["command"]["type"]].model_fields:
                offer["choices"] = {**offer.get("choices", {}), "to": plainly(self.ways_from(actor))}
        likeliest = {type: rank for rank, type in enumerate(dict.fromkeys(self.likeliest(actor)))}
        offers.sort(key=lambda offer: likeliest.get(offer["command"]["type"], len(likeliest)))
        if offers and offers[0]["command"]["type"] in likeliest:
            offers[0]["likely"] = True
        return offers

    def offer(self, type: str, *, instant: bool = False, likely: bool = False, **fields: object) -> Offer:
        return {
            "label": self.commands[type].title,
            "command": {"type": type, **fields},
            "instant": instant,
            "likely": likely,
        }

    def action(self, actor: Shown, type: str) -> Offer:
        offer = self.offer(type, instant=type in self.instant, actor=actor["id"])
        if targets := actor["targets"].get(type):
            offer["command"]["target"] = targets[0]
            offer["choices"] = {"target": named(self.characters[id] for id in targets)}
        return offer

    def enemies_of(self, character: Shown) -> list[Shown]:
        """Those in her sight."""
        places, side = self.scene.in_sight_of(character["place"]), character["side"]
        return [other for place in places for other in self.places.get(place, ()) if other["side"] != side]

    def in_view_of(self, character: Shown) -> list[Shown]:
        """The enemies whom she sees, and then the allies who are with her."""
        here = self.places.get(character["place"], ())
        allies = [c for c in here if c["side"] == character["side"] and c["id"] != character["id"]]
        return [*(enemy for enemy in self.enemies_of(character) if self.sees(character, enemy)), *allies]

    def ways_from(self, character: Shown) -> list[str]:
        """The places that she can walk to."""
        return [place for place, link in self.scene.ways_from(character["place"]).items() if link.walk]

    def turn_of(self, id: str) -> NextStep:
        return {"text": f"{self.characters[id]['name']}'s turn.", "actor": id}

    # What a game may replace.

    def offers_of(self, actor: Shown, type: str) -> Iterator[Offer]:
        yield self.action(actor, type)

    def asks(self, actor: Shown) -> Sequence[str]:
        """Types of command to offer her besides her `actions`."""
        return ()

    def likeliest(self, actor: Shown) -> Sequence[str]:
        """Types of command, likeliest first. The first that she can do stands out."""
        return ()

    def watches(self, character: Shown) -> bool:
        return True

    def sees(self, observer: Shown, character: Shown) -> bool:
        return not character["hiding"] and (observer.get("secret", False) or not character.get("secret"))

    def scene_offers(self) -> Iterator[Offer]:
        for type, command in self.commands.items():
            if command.sender == "storyteller" and type not in self.common:
                yield self.offer(type)

    def next_step(self) -> NextStep:
        if self.state["acting"]:
            return self.turn_of(self.state["acting"][0])
        if not self.characters:
            return {"text": "Add the party and its foes." if self.storyteller else "No one is here yet.", "actor": None}
        return {"text": "Anyone may act.", "actor": None}
