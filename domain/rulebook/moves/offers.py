"""What a screen offers: the legal moves with their labels, likeliest first, and the next step."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, NotRequired

from typing_extensions import TypedDict

from domain.rulebook.moves.candidates import Choice
from domain.rulebook.moves.legal import Moves, Names, Rule
from domain.rulebook.scene import Character, Scene
from domain.values import Json, listed, possessive

Shown = Mapping[str, Any]

_LEADING = 2  # So many of a guide's likeliest offers stay ahead of those that say for themselves that they are handy.
_CAUSES = {"body": "has found a body", "missing": "has missed something", "intruder": "has seen an intruder"}


class Offer(TypedDict):
    """`command` can be sent as it is, apart from fields that need typing. `instant` ones need no second look.

    `choices` lists a field's legal values. If the list is empty, leave an optional field out, and type a required one.
    For `clash`, it lists the targets who could clash.

    An offer that `waits` always goes to the storyteller first. A `handy` one is worth a button of its own, and `group`
    is its heading in a list of the rest. The one that `ends_turn` does nothing else.
    """

    label: str
    command: dict[str, Any]
    instant: bool
    likely: bool
    handy: NotRequired[bool]
    ends_turn: NotRequired[bool]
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


def offers_of(moves: Moves, names: Names) -> list[Offer]:
    offers, of_a_character = [], moves.actor is not None
    for move, targets in moves.legal.items():
        rule = move.rule
        offer = _head(rule, of_a_character).copy()
        offer["command"] = move.sent
        if (targets or rule.choices) and (choices := moves.choices(move, targets, names)):
            offer["choices"] = choices
        if rule.wording:
            offer.update(rule.wording(move.command, moves.scene, moves.actor))
        offers.append(offer)
    return offers


def ask_before_skipping(offer: Offer, yet_to_act: Sequence[Character]) -> None:
    """For an offer that moves the fight on. If anyone would lose a turn, it opens a form that says who."""
    if names := [each.name for each in yet_to_act if not each.out_of_action]:
        offer["instant"] = False
        offer["note"] = f"{listed(names)} {'have' if names[1:] else 'has'} yet to act, and will lose this turn."


def ask_before_ending(offer: Offer, fighters: Sequence[Character]) -> None:
    """For the offer that ends the fight. If that is not over, it opens a form that says so."""
    if len({each.side for each in fighters if not each.out_of_action}) > 1:
        offer["instant"] = False
        offer["note"] = "More than one side is still in the fight."


@cache
def _head(rule: Rule, of_a_character: bool) -> Offer:
    """What all the offers of one type have in common."""
    kind = rule.kind
    offer: Offer = {"label": kind.title, "command": {}, "instant": kind.instant, "likely": False}
    if kind.reminder:
        offer["note"] = kind.reminder
    if kind.group and of_a_character:
        offer["group"] = kind.group
    if kind.is_request and of_a_character:
        offer["waits"] = True
    if rule.type == "end_turn":
        offer["ends_turn"] = True
    return offer


@cache
def _ranks(types: tuple[str, ...]) -> dict[str, int]:
    return {type: rank for rank, type in enumerate(dict.fromkeys(types))}


class Guide:
    """Ranks the offers and names the next step, from one audience's view. A game's own guide says what is likely."""

    def __init__(self, scene: Scene[Any], state: Shown, *, storyteller: bool) -> None:
        self.scene, self.state, self.storyteller = scene, state, storyteller
        self.characters: Mapping[str, Json] = state["characters"]
        self.places: dict[str, list[Shown]] = {}
        self.hiders: list[Shown] = []
        for character in self.characters.values():
            # The table has a foe who is out of sight only as it last saw him.
            if storyteller or character["in_sight"]:
                self.places.setdefault(character["place"], []).append(character)
                if character["hiding"]:
                    self.hiders.append(character)

    def guided(self, offers: Mapping[str, list[Offer]], of_the_scene: list[Offer]) -> Json:
        """The state, with each character's offers and the scene's own."""
        ended = self.state["status"] == "ended"
        self.step = NextStep(text="The encounter has ended.", actor=None) if ended else self.next_step()
        for id, character in self.characters.items():
            self.describe(character)
            if id in offers:
                character["offers"] = offers[id] and self.ranked(character, offers[id])
        self.stress({offer["command"]["type"]: offer for offer in of_the_scene})
        return {**self.state, "offers": of_the_scene, "next": self.step}

    def describe(self, character: Json) -> None:
        """Adds what a screen shows of her besides her offers."""
        if character["down"] and self.scene.characters[character["id"]].down:
            character["knocked_out"] = True
        if (character["side"] == "party" or character["hiding"]) and (self.storyteller or character["in_sight"]):
            sees, watches = self.sees, self.watches
            bearer = self.state["characters"].get(character["carried_by"], character)
            looked_at = bearer if bearer["side"] == character["side"] else character
            character["sight"] = {e["id"]: sees(e, looked_at) for e in self.enemies_of(character) if watches(e)}

    def ranked(self, actor: Shown, offers: list[Offer]) -> list[Offer]:
        hero = self.scene.characters[actor["id"]]
        walks_in = hero.disguise is not None and not (hero.hiding or self.scene.fighting(hero))
        likeliest = _ranks(self._first_of_all(actor) + ("move",) * walks_in + self.likeliest(actor))
        usual, timely, rest = list[Offer](), list[Offer](), list[Offer]()
        for offer in offers:
            said = offer.pop("handy", None)
            if said is not False and offer["command"]["type"] in likeliest:
                usual.append(offer)
            else:
                (timely if said else rest).append(offer)
        usual.sort(key=lambda offer: likeliest[offer["command"]["type"]])
        if usual:
            usual[0]["likely"] = True
        handy = usual[:_LEADING] + timely + usual[_LEADING:]
        for offer in handy:
            offer["handy"] = True
        return handy + rest

    def _first_of_all(self, actor: Shown) -> tuple[str, ...]:
        """A guard who has come upon something is likeliest to raise the alarm, unless he is alarmed already."""
        guard = self.scene.characters[actor["id"]]
        has_news = guard.cause_for_alarm and guard.mood != "alarmed"
        return ("raise_alarm",) if has_news and self.scene.is_free(guard) else ()

    def enemies_of(self, character: Shown) -> list[Shown]:
        """The enemies who are in her sight."""
        places, side = self.scene.in_sight_of(character["place"]), character["side"]
        return [other for place in places for other in self.places.get(place, ()) if other["side"] != side]

    def hunting(self, character: Shown) -> bool:
        """Whether he is outside the party, and an enemy is hiding in his sight."""
        if (side := character["side"]) == "party" or not self.hiders:
            return False
        places = self.scene.in_sight_of(character["place"])
        return any(hider["side"] != side and hider["place"] in places for hider in self.hiders)

    def turn_of(self, id: str) -> NextStep:
        return {"text": f"{possessive(self.characters[id]['name'])} turn.", "actor": id}

    # A game may replace the methods below.

    def likeliest(self, actor: Shown) -> tuple[str, ...]:
        """Types of command, likeliest first. The first that she can do stands out, and any not here is under More."""
        return ()

    def watches(self, character: Shown) -> bool:
        return not character["down"]

    def sees(self, observer: Shown, character: Shown) -> bool:
        return not character["hiding"] and (observer.get("secret", False) or not character.get("secret"))

    def stress(self, offers: Mapping[str, Offer]) -> None:
        """Pick out the likely one among the scene's offers, which are given by type."""

    def next_step(self) -> NextStep:
        if self.state["acting"]:
            return self.turn_of(self.state["acting"][0])
        for id, character in self.characters.items():
            if self._first_of_all(character):
                cause = _CAUSES[self.scene.characters[id].cause_for_alarm]
                return {"text": f"{character['name']} {cause}, and may raise the alarm.", "actor": id}
        if not self.characters:
            return {"text": "Add the party and its foes." if self.storyteller else "No one is here yet.", "actor": None}
        return {"text": "Anyone may act.", "actor": None}
