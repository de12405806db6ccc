"""What Seln Alora's screens offer."""

from collections.abc import Iterator, Sequence
from typing import get_args

from domain.games.selnalora.ambush import BONUS_KI_COST, REORDER_COST
from domain.games.selnalora.state import Element
from domain.games.selnalora.tactics import REPEAT_PENALTY
from domain.rulebook import offers
from domain.rulebook.offers import Choice, NextStep, Offer, Shown, named, plainly

_FIRST_DIFFICULTY = 10  # Only where the sheet starts.
_MINUS = "\N{MINUS SIGN}"


def _covers(character: Shown) -> bool:
    return any(art.get("covers") for art in character["traits"].get("arts", ()))


def _right_of(coverer: Shown) -> str:
    return "an Art" if _covers(coverer) else "your say"


class Guide(offers.Guide):
    def _party_at(self, place: str) -> list[Shown]:
        """With those in sight of it."""
        return [self.characters[member.id] for member in self.scene.party(place)]

    def _fighting(self, character: Shown) -> bool:
        return self.scene.fighting(self.scene.characters[character["id"]])

    def asks(self, actor: Shown) -> Sequence[str]:
        """An ally in plain view bars a plain ambush, but not one in which an Art covers him."""
        ready = self.state["status"] == "exploring" and actor["hiding"] and actor in self._party_at(actor["place"])
        facing = ready and any(not enemy.get("secret") for enemy in self.enemies_of(actor))
        covering = self.storyteller or _covers(actor)
        return ("ambush",) if facing and covering and "ambush" not in actor["actions"] else ()

    def likeliest(self, actor: Shown) -> Sequence[str]:
        hunting = actor["side"] != "party" and any(enemy["hiding"] for enemy in self.enemies_of(actor))
        if self._fighting(actor):
            return ("spend_ambush", *["search"] * hunting, "other_action", "end_turn", "hide", "sneak", "challenge")
        ambush = ["ambush"] * ("ambush" in actor["actions"])
        return (
            *["search"] * hunting,
            *ambush,
            *["sneak"] * actor["hiding"],
            "hide",
            "ambush",
            "search",
            "challenge",
            "move",
        )

    def offers_of(self, actor: Shown, type: str) -> Iterator[Offer]:
        offer = self.action(actor, type)
        if type == "hide":
            offer["note"] = "Does Earth allow it here? Could a foe still guess where they are?"
            offer["choices"] = {"tactic": self._tactics(actor), "element": self._elements(actor, hiding=True)}
        elif type == "sneak":
            offer["choices"] = {"element": self._elements(actor, hiding=False)}
        elif type == "search":
            offer["choices"] = {"target": named(enemy for enemy in self.enemies_of(actor) if enemy["hiding"])}
        elif type == "challenge":
            self._challenge(actor, offer)
        elif type == "ambush":
            self._cover(actor, offer)
        elif type == "spend_ambush":
            self._stock(offer)
        elif type == "end_turn" and actor["hiding"]:
            offer["instant"] = False  # Her Stealth decays, and she may want to roll that herself.
        yield offer

    def _tactics(self, actor: Shown) -> list[Choice]:
        used = actor["tactics"].items()
        return [{"value": tactic, "label": tactic, "cost": f"{_MINUS}{REPEAT_PENALTY * n}"} for tactic, n in used]

    def _elements(self, actor: Shown, *, hiding: bool) -> list[Choice]:
        only_two = hiding and self._fighting(actor)
        others = [] if only_two else [element for element in ("water", "fire") if element in actor["traits"]]
        return plainly(["earth", "air", *others])

    def _challenge(self, actor: Shown, offer: Offer) -> None:
        elements = [element for element in get_args(Element) if element in actor["traits"]] or list(get_args(Element))
        offer["command"].pop("target", None)
        offer["command"] |= {"element": elements[0], "difficulty": _FIRST_DIFFICULTY}
        offer["choices"] = {
            "element": plainly(elements),
            "target": named(self.in_view_of(actor)),
        }

    def _cover(self, actor: Shown, offer: Offer) -> None:
        allies = self._party_at(actor["place"])
        offer["choices"] = {
            f"covered.{ally['id']}": [
                {"value": other["id"], "label": f"{other['name']}'s ({other['stealth']}), by {_right_of(other)}"}
                for other in allies
                if other["stealth"] > ally["stealth"] and (self.storyteller or _covers(other))
            ]
            for ally in allies
        }
        if exposed := {ally["id"]: actor["id"] for ally in allies if not ally["hiding"]}:
            offer["label"], offer["command"]["covered"] = "Ambush, covering allies", exposed

    def _stock(self, shop: Offer) -> Offer:
        allies = [member for member in self.scene.party() if self.scene.fighting(member)]
        shop["choices"] = {f"bonus_ki.{ally.id}": plainly(get_args(Element)) for ally in allies}
        shop["prices"] = {"bonus_ki": BONUS_KI_COST, "reorder": REORDER_COST}
        return shop

    def scene_offers(self) -> Iterator[Offer]:
        match self.state["status"]:
            case "exploring":
                yield self.offer("start_combat")
            case "ambush":
                yield self._stock(self.offer("spend_ambush", likely=True))
            case "combat":
                yield self.offer("next_phase", instant=True, likely=not self.state["acting"])
                yield self.offer("end_combat", instant=True)
        if self.state["alertness"] is not None:
            yield self.offer("change_alertness")
        yield self.offer("new_scene")

    def next_step(self) -> NextStep:
        if self.state["status"] == "ambush":
            return {"text": f"The ambush has {self.state['budget']} to spend.", "actor": None}
        if self.state["status"] != "combat":
            return super().next_step()
        acting, phase = self.state["acting"], f"{self.state['phase'].capitalize()} phase"
        names = ", ".join(self.characters[id]["name"] for id in acting[:4]) + " and others" * (len(acting) > 4)
        return {"text": f"{phase}: {names}." if acting else f"{phase}.", "actor": next(iter(acting), None)}
