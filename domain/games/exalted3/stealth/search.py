"""Search: the searcher rolls Awareness, and finds every hider whose last Stealth roll that beats."""

from collections.abc import Iterable
from typing import ClassVar, Literal

from domain.dice.contest import IMPOSSIBLE, Contest
from domain.games.common.building import disguises, doors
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
    """Look for hidden enemies and secret ways, or look again at a disguise. In the fight it takes the action."""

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
        doors.foretell_secret_ways(play)
        pools, needs, unmasks, looks = [], {}, {}, disguises.due_to_look(scene, play.subjects)
        for searcher in play.subjects:
            flurry = turns.use_action(scene, searcher, "search", flurry=self.flurry)
            pools.append(awareness_pool(play, searcher, penalties=flurry))
            hidden = [c for c in scene.characters.values() if searcher.id in c.hidden_from and not c.safe]
            needs[searcher] = {hider: sight.to_find(scene, pools[-1], hider) for hider in hidden}
            unmasks[searcher] = {hero: sight.to_unmask(scene, pools[-1], hero) for hero in looks.get(searcher, ())}
        tries = {searcher.id: [*needs[searcher].values(), *unmasks[searcher].values()] for searcher in needs}
        easiest = {id: [min(each, key=lambda need: need.margin, default=IMPOSSIBLE)] for id, each in tries.items()}
        rolls = play.roll_together(pools, Contest(easiest, any_actor=True, blind=True))

        found = {}
        for searcher, each in needs.items():
            hiders = [hider for hider, need in each.items() if need.met(rolls)]
            found[searcher.id] = tuple(hider.id for hider in hiders)
            play.tell(Searched(actor=searcher.id, found=found[searcher.id]))
            for hider in hiders:
                sight.spot(play, searcher, hider)
                play.cover_blown(hider, "found by a search", searcher)
            for hero, need in unmasks[searcher].items():
                disguises.conclude_look(play, searcher, hero, sees_through=need.met(rolls))
        return doors.find_secret_ways(play, finds(found))
