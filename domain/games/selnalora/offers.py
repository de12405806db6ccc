"""Which of Seln Alora's offers are likeliest, and what comes next."""

from collections.abc import Mapping

from domain.rulebook.moves import offers
from domain.rulebook.moves.offers import NextStep, Offer, Shown, ask_before_ending, ask_before_skipping


class Guide(offers.Guide):
    def likeliest(self, actor: Shown) -> tuple[str, ...]:
        hunting = self.hunting(actor)
        if self.scene.fighting(self.scene.characters[actor["id"]]):
            return ("spend_ambush", *["search"] * hunting, "other_action", "end_turn", "hide", "sneak", "challenge")
        ambush = ["ambush"] * ("ambush" in actor["actions"] and self._can_reach_a_foe(actor))
        return (
            "spend_ambush",
            *["search"] * hunting,
            *ambush,
            *["sneak"] * actor["hiding"],
            "hide",
            "ambush",
            "search",
            "challenge",
            "move",
            "sneak",
            "start_combat",
            "reveal",
        )

    def _can_reach_a_foe(self, actor: Shown) -> bool:
        """One whom she sees only through a window or a locked grille does not count."""
        hero = self.scene.characters[actor["id"]]
        barred = [place for place, link in self.scene.ways_from(hero.place).items() if not link.walk]
        return any(not foe.down and foe.place not in barred for foe in self.scene.enemies_of(hero))

    def stress(self, offers: Mapping[str, Offer]) -> None:
        if offer := offers.get("spend_ambush") or offers.get("next_phase"):
            offer["likely"] = not self.state["acting"]
        if offer := offers.get("next_phase"):
            acting = (self.scene.characters[id] for id in self.state["acting"])
            ask_before_skipping(offer, [each for each in acting if not each.acted])
        if offer := offers.get("end_combat"):
            ask_before_ending(offer, [c for c in self.scene.characters.values() if self.scene.fighting(c)])

    def next_step(self) -> NextStep:
        if self.state["status"] == "ambush":
            return {"text": f"The ambush has {self.state['budget']} to spend.", "actor": None}
        if self.state["status"] != "combat":
            return super().next_step()
        acting, phase = self.state["acting"], f"{self.state['phase'].capitalize()} phase"
        names = ", ".join(self.characters[id]["name"] for id in acting[:4]) + " and others" * (len(acting) > 4)
        text = f"{phase}: {names}." if acting else f"{phase}."
        sides = {c.side for c in self.scene.characters.values() if self.scene.fighting(c) and not c.down}
        if self.storyteller and len(sides) < 2:
            text += " No one has an enemy left in the fight."
        return {"text": text, "actor": next(iter(acting), None)}
