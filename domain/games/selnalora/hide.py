"""Hide: a Challenge whose Result is the new Stealth defense."""

from collections.abc import Container, Iterator
from typing import ClassVar, Literal, NotRequired

from pydantic import Field
from typing_extensions import TypedDict

from domain.dice.pools import Contest, Need
from domain.errors import Objection
from domain.games.common import cast
from domain.games.selnalora import phases
from domain.games.selnalora.challenges import Rolled, challenge
from domain.games.selnalora.state import Character, Element, Scene
from domain.games.selnalora.tactics import use_tactic
from domain.rulebook.command import GroupAction, known_only
from domain.rulebook.play import Play
from domain.values import Json, Name

IN_SIGHT = Objection("in_sight", "{actor} must be out of every foe's line of sight to hide.")
WRONG_ELEMENT = Objection("wrong_element", "In combat {actor} hides with Earth or Air.")
NOT_HIDDEN = Objection("not_hidden", "{actor} is not under Stealth. Use `hide` first.", liftable=False)


class Hider(TypedDict):
    success: bool
    stealth: NotRequired[int]
    penalty: NotRequired[int]


class Hidden(TypedDict):
    success: bool
    actors: dict[str, Hider]


class Hide(Rolled, GroupAction):
    """Roll a new Stealth defense. Each earlier use of the same tactic is -5."""

    type: Literal["hide"]
    tactic: Name = Field(description="How the character hides. Whether it is new is the storyteller's call.")
    element: Element = "earth"
    in_line_of_sight: bool = Field(default=False, title="In a foe's line of sight")

    label = "Hide"
    example: ClassVar[Json] = {"actor": "kira", "element": "earth", "tactic": "behind the crates"}
    records = "hide_attempted"
    public = ("tactic", "element", "in_line_of_sight")

    def own_purposes(self) -> tuple[str, ...]:
        return (self.element,)

    def objections(self, scene: Scene, actor: Character) -> Iterator[Objection]:
        yield from phases.action_free(scene, actor)
        if self.in_line_of_sight:
            yield IN_SIGHT
        if scene.fighting(actor) and self.element not in ("earth", "air"):
            yield WRONG_ELEMENT

    def play(self, play: Play[Scene]) -> Hidden:
        hiders = [play.scene.characters[subject.id] for subject in play.subjects]
        pools, tactics = {}, {}
        for hider in hiders:
            phases.use_action(play.scene, hider)
            tactics[hider.id] = use_tactic(hider, self.tactic)
            repeated = [("Repeated tactic", -tactics[hider.id][1])]
            pools[hider.id] = challenge(play, hider, self.element, ruled=repeated, stealthy=True)
        rolls = play.roll(*pools.values(), contest=Contest({id: [Need(p.key, 0, 1)] for id, p in pools.items()}))

        results: dict[str, Hider] = {}
        for hider in hiders:
            tactic, penalty = tactics[hider.id]
            hider.set_stealth(rolls[pools[hider.id].key]["total"])
            play.say("{} hides: {}." if hider.hiding else "{} fails to hide: {}.", hider, tactic)
            cost = f", after -{penalty} for repeating it" if penalty else ""
            play.say("{} has Stealth {}{}.", hider, hider.stealth, cost, to="party")
            play.beat("tactic", hider, tactic, penalty, to="party")
            if not hider.hiding:
                play.cover_blown(hider, "failed to hide")
            results[hider.id] = {"success": hider.hiding, "stealth": hider.stealth, "penalty": penalty}
        return {"success": all(hider.hiding for hider in hiders), "actors": results}

    def for_table(self, outcome: Hidden, scene: Scene, known: Container[str]) -> Hidden:
        results: dict[str, Hider] = {
            id: result if scene.characters[id].in_party else {"success": result["success"]}
            for id, result in known_only(outcome["actors"], known).items()
        }
        return {"success": all(result["success"] for result in results.values()), "actors": results}


class Reveal(cast.Reveal):
    __doc__ = cast.Reveal.__doc__

    def objections(self, scene: Scene, actor: Character) -> Iterator[Objection]:
        if not actor.hiding and not actor.secret:
            yield NOT_HIDDEN

    def stop_hiding(self, play: Play[Scene], actor: Character) -> None:
        actor.set_stealth(0)
