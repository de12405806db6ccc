"""Search: an Air Challenge against a Stealth defense."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import ClassVar, Literal

from pydantic import Field

from domain.dice.contest import IMPOSSIBLE, SUM, Contest, Need
from domain.dice.pools import Pool
from domain.games.common.building import disguises, doors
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

Whom = Mapping[Character, list[Character]]  # Each one who rolls, with those whom he rolls against.

_ENEMIES = Targets()

IN_VIEW = Objection("not_hidden", "{target} is not under Stealth.", liftable=False)


class Search(Rolled, GroupAction):
    """Challenge hidden enemies, secret ways and disguises with Air. In the fight it takes the action."""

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
        doors.foretell_secret_ways(play)
        sought = {searcher: self._sought(scene, searcher) for searcher in play.subjects}
        return doors.find_secret_ways(play, search(play, sought, disguises.due_to_look(scene, play.subjects)))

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


def search(play: Play[Scene], sought: Whom, looks: Whom) -> Finds:
    """Each rolls Air once, against all the hiders whom he seeks and all the disguises that he `looks` at."""
    pools = {searcher: search_pool(play, searcher) for searcher in {**sought, **looks}}
    contest = _with_disguises(play, _to_find_someone(play.scene, sought, pools), looks, pools)
    rolls = play.roll_together(list(pools.values()), contest)
    results = {searcher: rolls[pool.key]["total"] for searcher, pool in pools.items()}
    found = conclude_search(play, sought, results)
    for foe, heroes in looks.items():
        for hero in heroes:
            disguises.conclude_look(play, foe, hero, sees_through=results[foe] >= _disguise_total(hero))
    return found


def _disguise_total(hero: Character) -> int:
    assert hero.disguise
    return hero.disguise.total


def _with_disguises(play: Play[Scene], contest: Contest, looks: Whom, pools: Mapping[Character, Pool]) -> Contest:
    """To unmask someone counts as finding her. A disguise does not wear down."""
    certain = {id: [Need(0, 0)] for id in disguises.already_unmasked(play)}
    if not (looks or certain):
        return contest
    needs, all_fail = dict(contest.needs), list(contest.all_fail)
    for foe, heroes in looks.items():
        key, weakest = pools[foe].key, min(map(_disguise_total, heroes))
        (to_find,) = needs.get(foe.id, [IMPOSSIBLE])
        if to_find == IMPOSSIBLE or (to_find.high == key and weakest < int(to_find.low)):
            needs[foe.id] = [Need(key, weakest)]
        if contest.all_fail:
            all_fail.append(Need(weakest, key, 1))
    of = "that someone is found or unmasked"
    return replace(contest, needs=needs | certain, all_fail=() if certain else all_fail, of=of)


def _to_find_someone(scene: Scene, sought: Whom, pools: Mapping[Character, Pool]) -> Contest:
    wears_down = scene.options.search == "wears_down"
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
    return Contest(needs, any_actor=True, all_fail=outlasting, blind=True)


def conclude_search(play: Play[Scene], sought: Whom, results: Mapping[Character, int]) -> Finds:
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
