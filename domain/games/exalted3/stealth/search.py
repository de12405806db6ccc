"""Search: the searcher rolls Awareness, and finds every hider whose last Stealth roll that beats."""

from collections.abc import Iterable
from typing import ClassVar, Literal

from domain.dice.contest import IMPOSSIBLE, Contest
from domain.games.common.searching import Finds, Searched, finds
from domain.games.exalted3.dice import awareness_pool
from domain.games.exalted3.fight import turns
from domain.games.exalted3.fight.combat import Flurried
from domain.games.exalted3.inputs import Rolled
from domain.games.exalted3.state import Character, Scene
from domain.games.exalted3.stealth import sight
from domain.rulebook.command import GroupAction
from domain.rulebook.objection import Objection
from domain.rulebook.play import Play
from domain.values import Json


class Search(Rolled, Flurried, GroupAction):
    """Look for hidden enemies. In the fight it takes the action."""

    type: Literal["search"]

    title = "Search"
    example: ClassVar[Json] = {"actor": "guard"}
    records = "searched"
    group = "Stealth"
    own_rolls = ("awareness",)
    chance_of = "to find someone"

    def objections(self, scene: Scene, actor: Character) -> Iterable[Objection]:
        return turns.action_free(scene, actor, "search")

    def play(self, play: Play[Scene]) -> Finds:
        scene = play.scene
        pools, needs = [], {}
        for searcher in play.subjects:
            flurry = turns.use_action(scene, searcher, "search", flurry=self.flurry)
            pools.append(awareness_pool(play, searcher, penalties=flurry))
            hidden = [c for c in scene.characters.values() if searcher.id in c.hidden_from and not c.safe]
            needs[searcher] = {hider: sight.to_find(scene, pools[-1], hider) for hider in hidden}
        easiest = {s.id: [min(each.values(), key=lambda n: n.margin, default=IMPOSSIBLE)] for s, each in needs.items()}
        rolls = play.roll_together(pools, Contest(easiest, any_actor=True, blind=True))

        found = {}
        for searcher, each in needs.items():
            hiders = [hider for hider, need in each.items() if need.met(rolls)]
            found[searcher.id] = tuple(hider.id for hider in hiders)
            play.tell(Searched(actor=searcher.id, found=found[searcher.id]))
            for hider in hiders:
                sight.spot(play, searcher, hider)
                play.cover_blown(hider, "found by a search", searcher)
        return finds(found)
