"""Search: the searcher rolls Awareness, and finds every hider whose last Stealth roll that beats."""

from collections.abc import Container, Iterable
from typing import ClassVar, Literal

from domain.dice.pools import IMPOSSIBLE, Contest, Need, Pool
from domain.errors import Objection
from domain.games.common.searching import Searched, searched, searched_for_table
from domain.games.exalted3 import sight, turns
from domain.games.exalted3.combat import Flurried
from domain.games.exalted3.dice import Rolled, pool, wins_tie
from domain.games.exalted3.state import Character, Scene
from domain.rulebook.command import GroupAction
from domain.rulebook.play import Play
from domain.values import Json


class Search(Rolled, Flurried, GroupAction):
    """Look for hidden enemies. In the fight it takes the action."""

    type: Literal["search"]

    label = "Search"
    example: ClassVar[Json] = {"actor": "guard"}
    records = "searched"
    own_rolls = ("awareness",)
    public = ("flurry",)

    def objections(self, scene: Scene, actor: Character) -> Iterable[Objection]:
        return turns.action_free(scene, actor, "search")

    def play(self, play: Play[Scene]) -> Searched:
        scene = play.scene
        pools, needs = [], {}
        for searcher in (scene.characters[subject.id] for subject in play.subjects):
            flurry = turns.use_action(scene, searcher, "search", flurry=self.flurry)
            pools.append(pool(play, searcher, "awareness", searcher.traits.awareness_pool, penalties=flurry))
            hidden = [c for c in scene.characters.values() if searcher.id in c.hidden_from and not c.safe]
            needs[searcher.id] = {hider: _to_find(scene, pools[-1], hider) for hider in hidden}
        easiest = {id: [min(each.values(), key=lambda n: n.margin, default=IMPOSSIBLE)] for id, each in needs.items()}
        rolls = play.roll(*pools, contest=Contest(easiest, any_actor=True, private=True))

        found = {id: [hider for hider, need in each.items() if need.met(rolls)] for id, each in needs.items()}
        for id, hiders in found.items():
            searcher = scene.characters[id]
            play.say("{} searches, and finds {}.", searcher, hiders)
            for hider in hiders:
                sight.spot(play, searcher, hider)
                if searcher.known:
                    play.cover_blown(hider, "found by a search")
        return searched({id: [hider.id for hider in hiders] for id, hiders in found.items()})

    def for_table(self, outcome: Searched, scene: Scene, known: Container[str]) -> Searched:
        return searched_for_table(outcome, known)


def _to_find(scene: Scene, awareness: Pool, hider: Character) -> Need:
    ties = wins_tie(awareness.stunt, hider.stealth_stunt, otherwise=scene.options.stealth_ties == "observer")
    return Need(awareness.key, 0, hider.stealth + (0 if ties else 1))
