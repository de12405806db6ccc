"""Search: an Air Challenge against a Stealth defense."""

from collections.abc import Container, Iterator
from typing import ClassVar, Literal

from pydantic import Field

from domain.dice.pools import IMPOSSIBLE, SUM, Contest, Need
from domain.errors import Objection
from domain.games.common.searching import Searched, searched, searched_for_table
from domain.games.selnalora import phases
from domain.games.selnalora.challenges import Rolled, challenge
from domain.games.selnalora.state import Character, Scene
from domain.rulebook.command import GroupAction
from domain.rulebook.play import Play
from domain.values import Id, Json

IN_VIEW = Objection("not_hidden", "{target} is not under Stealth.", liftable=False)


class Search(Rolled, GroupAction):
    """Challenge the Stealth of hidden enemies with Air. In the fight it takes the action."""

    type: Literal["search"]
    target: Id | None = Field(default=None, description="By default, every hidden enemy there.")

    label = "Search"
    example: ClassVar[Json] = {"actor": "warden"}
    records = "searched"
    own_rolls = ("air",)

    def target_id(self) -> str | None:
        return self.target

    def objections(self, scene: Scene, actor: Character) -> Iterator[Objection]:
        return phases.action_free(scene, actor)

    def target_objections(self, scene: Scene, actor: Character, target: Character) -> Iterator[Objection]:
        if not target.hiding:
            yield IN_VIEW

    def play(self, play: Play[Scene]) -> Searched:
        scene = play.scene
        searchers = [scene.characters[subject.id] for subject in play.subjects]
        pools = {searcher.id: challenge(play, searcher, "air") for searcher in searchers}
        sought = {searcher.id: self._sought(scene, searcher) for searcher in searchers}
        wears_down = scene.options.search == "wears_down"
        needs = {}
        for id, hiders in sought.items():
            pools[id].floored = True
            # Results that wear the same Stealth down add up.
            together = (
                [pools[other].key for other in sought if sought[other] == hiders] if wears_down else [pools[id].key]
            )
            needs[id] = [Need(SUM.join(together), min(h.stealth for h in hiders)) if hiders else IMPOSSIBLE]
        rolls = play.roll(*pools.values(), contest=Contest(needs, any_actor=True, private=True))

        found: dict[str, list[Character]] = {}
        for searcher in searchers:
            phases.use_action(scene, searcher)
            result = rolls[pools[searcher.id].key]["total"]
            found[searcher.id] = [hider for hider in sought[searcher.id] if 0 < hider.stealth <= result]
            play.say("{} searches, and finds {}.", searcher, found[searcher.id])
            for hider in sought[searcher.id] if wears_down else ():
                hider.set_stealth(hider.stealth - result)
                if hider.hiding:
                    play.say("{}'s Stealth wears down to {}.", hider, hider.stealth, to="party")
        for searcher in searchers:
            for hider in found[searcher.id]:
                hider.set_stealth(0)
                play.cover_blown(hider, "found by a search")
                if searcher.in_party:
                    play.unveil(hider)
        return searched({id: [hider.id for hider in hiders] for id, hiders in found.items()})

    def for_table(self, outcome: Searched, scene: Scene, known: Container[str]) -> Searched:
        return searched_for_table(outcome, known)

    def _sought(self, scene: Scene, searcher: Character) -> list[Character]:
        if self.target:
            return [scene.characters[self.target]]
        here = (c for c in scene.characters.values() if c.place == searcher.place)
        return [c for c in here if c.hiding and c.side != searcher.side]
