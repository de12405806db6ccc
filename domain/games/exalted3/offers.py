"""What Exalted's screens offer."""

from collections.abc import Iterator, Sequence

from domain.games.exalted3 import offer_choices as choices_for
from domain.games.exalted3.dice import UNLISTED_DICE
from domain.games.exalted3.disengage import DISENGAGE_COST, WITHDRAW_COST, WITHDRAW_GOAL
from domain.games.exalted3.stances import DELAY_COST, FULL_DEFENSE, FULL_DEFENSE_COST
from domain.games.exalted3.traits import HEALTH
from domain.rulebook import offers
from domain.rulebook.offers import NextStep, Offer, Shown, named, plainly
from domain.values import Json

_OWED = ("hold_round", "hold_showdown", "ground_roll")
_GROUP_OF = {type: group for group, types in choices_for.GROUPS.items() for type in types}
_NOTES = {
    "delay": f"It costs {DELAY_COST} Initiative, and takes no action.",
    "disengage": f"It costs {DISENGAGE_COST} Initiative, and takes the move too.",
    "full_defense": f"It costs {FULL_DEFENSE_COST} Initiative, for +{FULL_DEFENSE} Defense until the next turn.",
    "withdraw": f"Each roll costs {WITHDRAW_COST} Initiative. Getting clear takes {WITHDRAW_GOAL} successes in all.",
}
_HOLD_STAGES = {
    "strike": "{hostage} has struggled: {captor} strikes or lets go.",
    "choice": "{captor} has won the showdown: attack, let go or keep holding.",
}


class Guide(offers.Guide):
    instant = offers.Guide.instant | {"keep_holding", "release", "go_to_ground"}

    def watches(self, character: Shown) -> bool:
        return not character["incapacitated"] and not character["surrendered"]

    def sees(self, observer: Shown, character: Shown) -> bool:
        unknown = character.get("secret", False) and not observer.get("secret")
        return not unknown and observer["id"] not in character["hidden_from"]

    def about(self, character: Shown) -> Json:
        about = super().about(character)
        if "traits" in character:
            about["health"] = character["traits"].get("health", HEALTH)
        return about

    def _hold(self, role: str, character: Shown) -> Shown:
        return next((hold for hold in self.state["holds"] if hold[role] == character["id"]), {})

    def asks(self, actor: Shown) -> Sequence[str]:
        if not self.watches(actor) or self.state["status"] == "ended":
            return ()
        if actor["initiative"] is not None:
            return () if "roll" in actor["actions"] else ("roll",)
        return ("join_battle",) if not self.storyteller and self.enemies_of(actor) else ()

    def likeliest(self, actor: Shown) -> Sequence[str]:
        if actor["initiative"] is None:
            hunting = actor["side"] != "party" and any(enemy["hiding"] for enemy in self.enemies_of(actor))
            stealth = (*["search"] * hunting, *["sneak"] * actor["hiding"], "hide", "search")
            return (*stealth, "roll", "move", "join_battle", *["aim"] * choices_for.shoots(actor), "sneak", "reveal")
        if hold := self._hold("captor", actor):
            waiting = hold["stage"] == "holding"
            return ("hold_showdown", "end_turn", "release") if waiting else ("attack", "keep_holding", "release")
        if actor["ground"]:
            return ("ground_roll", "end_turn", "reveal")
        enemies = [enemy for enemy in self.enemies_of(actor) if self.watches(enemy)]
        blind = all(actor["id"] in enemy["hidden_from"] for enemy in enemies)
        attack = ("attack", *["aim"] * choices_for.shoots(actor))
        strike = ("search", *attack) if blind else ("ambush", *attack, "hold_at_bay", "hide", "search")
        leaving = ["withdraw"] * bool(actor["withdrawn"])
        return (
            *_OWED,
            *leaving,
            *strike,
            "end_turn",
            "sneak",
            "go_to_ground",
            "gambit",
            "move",
            "disengage",
            "full_defense",
        )

    def offers_of(self, actor: Shown, type: str) -> Iterator[Offer]:
        if type == "hold_round":
            yield from self._answers(actor)
            return
        if type == "join_battle":
            asking = self.offer(type, actor=actor["id"])
            yield {**asking, "waits": True, "choices": {"actors": []}}
            return
        if type in ("activate", "deactivate"):
            yield from self._charms(actor, type)
            return
        offer = self.action(actor, type)
        choices = offer.setdefault("choices", {})
        if actor["initiative"] is None or type == "hide":
            choices["flurry"] = []
        if type in ("attack", "ambush", "gambit"):
            self._arm(actor, offer)
        if type == "roll":
            self._plain_roll(actor, offer)
        if type in _NOTES:
            offer["note"] = _NOTES[type]
        if type == "delay":
            choices["end_turn"] = []
            offer["command"]["initiative"] = choices_for.next_after(actor, self.characters.values())
        if type == "disengage" and (ways := self.ways_from(actor)):
            offer["command"]["to"] = ways[0]
        if type == "reveal" and actor["secret"]:
            offer["instant"] = False  # It cannot be taken back, and he may roll to find someone.
        if type == "end_turn" and "warning" in self.step and not actor["secret"]:
            offer["instant"] = False
        yield offer

    def _arm(self, actor: Shown, offer: Offer) -> None:
        command, choices = offer["command"], offer["choices"]
        weapons = [weapon["name"] for weapon in actor["traits"].get("attacks", ())]
        choices["weapon"] = plainly(weapons) if len(weapons) > 1 else []
        if len(weapons) > 1 and not choices_for.shoots(actor):
            command["weapon"] = weapons[0]
        if command["type"] == "gambit":
            choices["name"] = choices_for.gambits_of(actor)
            command["name"] = choices["name"][0]["value"]
            return
        struggled, group = self._hold("captor", actor).get("stage") == "strike", actor["size"] is not None
        if struggled or group:
            choices["kind"] = []
        if not struggled:
            command["kind"] = "withering"
        targets = [self.characters[id] for id in actor["targets"].get(command["type"], ())]
        choices["also"] = named(targets if group else ())
        choices["clash"] = named(target for target in targets if self._could_clash(actor, target))

    def _could_clash(self, attacker: Shown, target: Shown) -> bool:
        if not self.storyteller or None in (attacker["initiative"], target["initiative"]) or target["turn"] == "ended":
            return False
        together = choices_for.place_in_order(attacker) == choices_for.place_in_order(target)
        return together and self.sees(target, attacker)

    def _plain_roll(self, actor: Shown, offer: Offer) -> None:
        pools = choices_for.pools_of(actor)
        offer["command"].pop("target", None)
        offer["command"]["pool"] = pools[0]["value"] if pools else UNLISTED_DICE
        offer["choices"] |= {"pool": pools, "target": named(self.in_view_of(actor))}
        if actor["initiative"] is None:
            offer["choices"]["reflexive"] = []
        elif "roll" not in actor["actions"]:
            offer["label"], offer["command"]["reflexive"] = "Reflexive roll", True
            offer["choices"] |= {"reflexive": [], "flurry": []}

    def _charms(self, actor: Shown, type: str) -> Iterator[Offer]:
        if type == "deactivate":
            for name in actor["active_charms"]:
                yield {**self.offer(type, actor=actor["id"], charm=name), "label": f"End {name}"}
            return
        for charm in choices_for.charms_to_begin(actor):
            offer = self.offer(type, actor=actor["id"], charm=charm["name"])
            offer |= {"label": f"Begin {charm['name']}", "cost": choices_for.price_of(charm)}
            if note := charm.get("note"):
                offer["note"] = note
            yield offer

    def _answers(self, hostage: Shown) -> Iterator[Offer]:
        hold = self._hold("hostage", hostage)
        if hold["rounds_left"] and not hold["answered"]:
            for response in ("cooperate", "struggle"):
                offer = self.offer("hold_round", instant=True, actor=hostage["id"], response=response)
                yield {**offer, "label": response.capitalize()}
        offer = self.offer("hold_round", actor=hostage["id"], response="surrender")
        note = f"{hostage['name']} will be out of the fight for good."
        yield {**offer, "label": "Surrender", "note": note, "choices": {"response": []}}

    def _ranked(self, actor: Shown) -> list[Offer]:
        ranked = super()._ranked(actor)
        for offer in ranked:
            offer["likely"] &= offer["command"].get("response") != "surrender"
            if group := _GROUP_OF.get(offer["command"]["type"]):
                offer["group"] = group
        return ranked

    def _opposed(self) -> bool:
        return len({c["side"] for c in self.characters.values() if c["initiative"] is not None and self.watches(c)}) > 1

    def scene_offers(self) -> Iterator[Offer]:
        if self.state["status"] == "combat":
            yield self.offer("next_round", instant=not self._secret_waiting())
            yield self.offer("end_combat", instant=True, likely=not self._opposed())
        if any(c["initiative"] is None for c in self.characters.values()):
            yield self.offer("join_battle")
        spent = [c for c in self.characters.values() if choices_for.needs_rest(c)]
        if spent and self.state["status"] != "combat":
            heroes = [c for c in spent if c["side"] == "party"]
            yield self.offer("rest", actors=[c["id"] for c in heroes or spent])

    def _secret_waiting(self) -> list[Shown]:
        fighters = (self.characters[id] for id in self.state["order"])
        return [c for c in fighters if c.get("secret") and c["turn"] != "ended" and self.watches(c)]

    def next_step(self) -> NextStep:
        step = self._turn()
        waiting = self._secret_waiting()
        still_to_act = [
            c for c in self.characters.values() if c["turn"] in ("waiting", "begun") and not c.get("secret")
        ]
        if waiting and len(still_to_act) <= 1:
            names = ", ".join(c["name"] for c in waiting)
            step["warning"] = f"The round is about to end without {names}, who will lose this turn."
        return step

    def _turn(self) -> NextStep:
        if self.state["status"] != "combat":
            return super().next_step()
        if due := self.state.get("secret_due"):
            return {"text": f"{self.characters[due[0]]['name']}'s turn, in secret.", "actor": due[0]}
        if self.storyteller and not self._opposed():
            return {"text": "Only one side is left in the fight.", "actor": next(iter(self.state["acting"]), None)}
        if acting := self.state["acting"]:
            return self._step_of_a_hold(self.characters[acting[0]]) or self.turn_of(acting[0])
        return {"text": "Waiting for the storyteller." if not self.storyteller else "No one is up.", "actor": None}

    def _step_of_a_hold(self, actor: Shown) -> NextStep | None:
        if not (hold := self._hold("captor", actor) or self._hold("hostage", actor)):
            return None
        if hold["hostage"] == actor["id"]:
            text = "{hostage} must answer {captor}."
        elif hold["stage"] in _HOLD_STAGES:
            text = _HOLD_STAGES[hold["stage"]]
        elif not hold["rounds_left"]:
            text = "{captor}'s showdown is due."
        else:
            return None
        names = {role: self.characters[hold[role]]["name"] for role in ("captor", "hostage")}
        return {"text": text.format_map(names), "actor": actor["id"]}
