"""Search: an Air Challenge against a Stealth defense."""

from collections.abc import Iterable, Mapping
from typing import ClassVar, Literal

from pydantic import Field

from domain.dice.contest import IMPOSSIBLE, SUM, Contest, Need
from domain.dice.pools import Pool
from domain.games.common.searching import Finds, Searched, finds
from domain.games.selnalora import phases
from domain.games.selnalora.challenges import Rolled, challenge
from domain.games.selnalora.state import Character, Scene
from domain.rulebook.command import GroupAction
from domain.rulebook.effect import Effect
from domain.rulebook.marks.seen import CharacterId, Public, Seen, Someone
from domain.rulebook.moves.candidates import Fields, Targets
from domain.rulebook.objection import Objection
from domain.rulebook.play import Play
from domain.rulebook.shared_effects import Spotted
from domain.values import Json

_ENEMIES = Targets()

IN_VIEW = Objection("not_hidden", "{target} is not under Stealth.", liftable=False)


class Search(Rolled, GroupAction):
    """Challenge the Stealth of hidden enemies with Air. In the fight it takes the action."""

    type: Literal["search"]
    target: Public[Someone | None] = Field(default=None, description="By default, every hidden enemy there.")

    title = "Search"
    example: ClassVar[Json] = {"actor": "warden"}
    records = "searched"
    own_rolls = ("air",)
    chance_of = "to find someone"

    def target_ids(self) -> tuple[str, ...]:
        return (self.target,) if self.target else ()

    def choices(self, scene: Scene, actor: Character) -> Fields:
        return {"target": _ENEMIES}

    def objections(self, scene: Scene, actor: Character) -> list[Objection]:
        return phases.action_free(scene, actor)

    def target_objections(self, scene: Scene, actor: Character, target: Character) -> Iterable[Objection]:
        return () if target.hiding else (IN_VIEW,)

    def play(self, play: Play[Scene]) -> Finds:
        scene = play.scene
        for searcher in play.subjects:
            phases.use_action(scene, searcher)
        return search(play, {searcher: self._sought(scene, searcher) for searcher in play.subjects})

    def _sought(self, scene: Scene, searcher: Character) -> list[Character]:
        if self.target:
            return [scene.characters[self.target]]
        return hidden_in_sight(scene, searcher)


def hidden_in_sight(scene: Scene, searcher: Character) -> list[Character]:
    return [c for c in scene.within_sight(searcher.place) if c.hiding and c.side != searcher.side]


def search_pool(play: Play[Scene], searcher: Character) -> Pool:
    pool = challenge(play, searcher, "air")
    pool.floored = True
    return pool


class StealthWornDown(Effect):
    actor: Public[CharacterId]
    by: Public[CharacterId]
    now: Public[int]

    seen = Seen.PARTY
    says = "{actor}'s Stealth wears down to {now}."


def search(play: Play[Scene], sought: Mapping[Character, list[Character]]) -> Finds:
    """Each searcher rolls Air once, against all whom he seeks."""
    wears_down = play.scene.options.search == "wears_down"
    pools = {searcher: search_pool(play, searcher) for searcher in sought}
    needs = {}
    for searcher, hiders in sought.items():
        # Results that wear the same Stealth down add up.
        together = [other for other in sought if sought[other] == hiders] if wears_down else [searcher]
        results = SUM.join(pools[other].key for other in together)
        needs[searcher.id] = [Need(results, min(hider.stealth for hider in hiders)) if hiders else IMPOSSIBLE]
    hiders_sought = dict.fromkeys(hider for hiders in sought.values() for hider in hiders) if wears_down else {}
    outlasting = [
        Need(hider.stealth, SUM.join(pools[searcher].key for searcher in sought if hider in sought[searcher]), 1)
        for hider in hiders_sought
    ]
    rolls = play.roll_together(list(pools.values()), Contest(needs, any_actor=True, all_fail=outlasting, blind=True))
    return conclude_search(play, sought, {searcher: rolls[pool.key]["total"] for searcher, pool in pools.items()})


def conclude_search(
    play: Play[Scene], sought: Mapping[Character, list[Character]], results: Mapping[Character, int]
) -> Finds:
    wears_down = play.scene.options.search == "wears_down"
    found: dict[Character, list[Character]] = {}
    for searcher, hiders in sought.items():
        result = results[searcher]
        found[searcher] = [hider for hider in hiders if 0 < hider.stealth <= result]
        play.tell(Searched(actor=searcher.id, found=tuple(hider.id for hider in found[searcher])))
        for hider in hiders if wears_down and result else ():
            hider.set_stealth(hider.stealth - result)
            if hider.hiding:
                play.tell(StealthWornDown(actor=hider.id, by=searcher.id, now=hider.stealth))
    for searcher, hiders in found.items():
        for hider in hiders:
            hider.set_stealth(0)
            play.tell(Spotted(actor=hider.id, by=searcher.id))
            play.cover_blown(hider, "found by a search", searcher)
            if searcher.in_party:
                play.unveil(hider)
    return finds({searcher.id: [hider.id for hider in hiders] for searcher, hiders in found.items()})
