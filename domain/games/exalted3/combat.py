"""Join Battle, and the plain things done with a turn."""

from collections.abc import Container, Iterable, Sequence
from typing import ClassVar, Literal

from pydantic import Field
from typing_extensions import TypedDict

from domain.dice.pools import Adjustments, Contest, Pool
from domain.errors import Objection, Refusal
from domain.games.exalted3 import turns
from domain.games.exalted3.dice import Rolled, pool, to_beat
from domain.games.exalted3.initiative import BASE_INITIATIVE, join_fight
from domain.games.exalted3.state import Character, Scene
from domain.rulebook.command import Action, Command, Nothing, Success, TargetedAction, known_only
from domain.rulebook.play import Play
from domain.values import Ids, Json, Text

ALREADY_FIGHTING = Objection("already_in_combat", "{actor} is already in the fight.", liftable=False)
GONE_TO_GROUND = Objection("gone_to_ground", "{actor} has gone to ground, and comes back with `reveal`.")
IN_STEALTH = Objection("in_stealth", "{actor} cannot rush while hiding. Use `reveal` first.")
TARGET_HIDDEN = Objection("target_hidden", "{target} is hidden from {actor}. Use `search` first.")


class Flurried(Command):
    flurry: bool = Field(
        default=False, description="On the first of two different actions: -3 dice on each, -1 Defense."
    )


def join_battle_pool(
    play: Play[Scene], roller: Character, actor: Character | None = None, penalty: Adjustments = ()
) -> Pool:
    ruled = [*penalty, ("Join Battle", BASE_INITIATIVE)]
    return pool(play, roller, "join_battle", roller.traits.join_battle_pool, actor=actor, ruled=ruled)


class Joined(TypedDict):
    initiative: dict[str, int]


class JoinBattle(Rolled):
    """Roll Initiative, to start a fight or to bring latecomers into it."""

    type: Literal["join_battle"]
    actors: Ids | None = Field(default=None, description="By default, everyone who shares a place with an enemy.")

    label = "Join Battle"
    records = "battle_joined"
    any_rolls = ("join_battle",)

    def actor_ids(self) -> Sequence[str]:
        return self.actors or ()

    def objections(self, scene: Scene, actor: Character) -> Iterable[Objection]:
        if scene.fighting(actor):
            yield ALREADY_FIGHTING
        if actor.ground and actor.ground.this_fight:
            yield GONE_TO_GROUND
        for objection in turns.able(scene, actor):
            yield objection._replace(liftable=False)

    def play(self, play: Play[Scene]) -> Joined:
        scene = play.scene
        joining = [scene.characters[c.id] for c in play.subjects] or _facing_enemies(scene)
        if not joining:
            raise Refusal("no_one_to_fight", "No one new shares a place with an enemy. Name the `actors`.")
        if scene.status != "combat":
            if all(character.secret for character in joining):
                detail = "The table would see a fight begin. Include someone who is not secret."
                raise Refusal("no_one_to_fight", detail, private=True)
            scene.status, scene.round = "combat", 1
            play.say("Battle is joined.")
        play.subjects[:] = joining
        rolls = play.roll(*(join_battle_pool(play, character) for character in joining))
        initiative = {c.id: rolls[f"{c.id}.join_battle"]["total"] for c in joining}
        for character in joining:
            join_fight(play, character, initiative[character.id])
            play.say("{} has Initiative {}.", character, initiative[character.id])
        return {"initiative": initiative}

    def for_table(self, outcome: Joined, scene: Scene, known: Container[str]) -> Joined:
        return {"initiative": known_only(outcome["initiative"], known)}


def _facing_enemies(scene: Scene) -> list[Character]:
    able = [c for c in scene.characters.values() if not c.out_of_action]
    return [
        c
        for c in able
        if not (scene.fighting(c) or c.safe) and any(o.side != c.side and o.place == c.place for o in able)
    ]


class EndTurn(Action):
    """End a character's turn."""

    type: Literal["end_turn"]

    label = "End turn"
    example: ClassVar[Json] = {"actor": "kira"}
    records = "turn_ended"
    outside_fight = turns.NOT_IN_COMBAT
    waits_for_approval = False

    def objections(self, scene: Scene, actor: Character) -> Iterable[Objection]:
        yield from turns.on_turn(scene, actor)
        if turns.owes_ground_roll(scene, actor):
            yield turns.GROUND_ROLL_OWED

    def play(self, play: Play[Scene]) -> Nothing:
        actor = play.scene.characters[self.actor]
        play.say("{}'s turn ends.", actor)
        turns.finish_turn(play, actor)
        return {}


class NextRound(Command):
    """End the round, and with it every turn not yet taken."""

    type: Literal["next_round"]

    label = "Next round"
    records = "round_advanced"

    def play(self, play: Play[Scene]) -> Nothing:
        scene = play.scene
        if scene.status != "combat":
            raise Refusal("not_in_combat", "There are no rounds outside combat. Use `join_battle` first.")
        if not self.override:
            for id in filter(None, (turns.awaited_in(scene, hold) for hold in scene.holds)):
                awaited = scene.characters[id]
                raise Refusal("hold_waiting", f"A hold still waits for {awaited.name}.", private=not awaited.known)
            for character in scene.characters.values():
                if not character.secret and turns.owes_ground_roll(scene, character):
                    detail = turns.GROUND_ROLL_OWED.text.format(actor=character.name)
                    raise Refusal("ground_roll_owed", detail, private=not character.known)
        turns.new_round(play)
        return {}


class OtherAction(Flurried, Action):
    """Record anything else that a character does. In the fight it takes the action."""

    type: Literal["other_action"]
    text: Text = Field(title="What happens")

    label = "Other action"
    example: ClassVar[Json] = {"actor": "bram", "text": "Picks the strongbox's lock."}
    records = "other_action_taken"
    public = ("text", "flurry")

    def objections(self, scene: Scene, actor: Character) -> Iterable[Objection]:
        return turns.action_free(scene, actor, "other_action")

    def play(self, play: Play[Scene]) -> Nothing:
        actor = play.scene.characters[self.actor]
        turns.use_action(play.scene, actor, "other_action", flurry=self.flurry)
        play.say("{}: {}", actor, self.text)
        return {}


class Rush(Rolled, Flurried, TargetedAction):
    """Close on an enemy, with opposed Athletics. Distances stay with the storyteller."""

    type: Literal["rush"]

    label = "Rush"
    example: ClassVar[Json] = {"actor": "bram", "target": "guard"}
    records = "rush_attempted"
    own_rolls = enemy_rolls = ("athletics",)
    public = ("flurry",)
    told = ("success",)

    def objections(self, scene: Scene, actor: Character) -> Iterable[Objection]:
        if actor.hiding:
            yield IN_STEALTH
        yield from turns.action_free(scene, actor, "rush")

    def target_objections(self, scene: Scene, actor: Character, target: Character) -> Iterable[Objection]:
        if actor.id in target.hidden_from:
            yield TARGET_HIDDEN

    def play(self, play: Play[Scene]) -> Success:
        actor, target = play.scene.characters[self.actor], play.scene.characters[self.target]
        flurry = turns.use_action(play.scene, actor, "rush", flurry=self.flurry)
        if target.known:
            play.unveil(actor)
        chase = pool(play, actor, "athletics", actor.traits.athletics_pool, penalties=flurry)
        flight = pool(play, target, "athletics", target.traits.athletics_pool, actor=actor)
        need = to_beat(chase, flight, ties=False)
        success = need.met(play.roll(chase, flight, contest=Contest({actor.id: [need]})))
        play.say("{} rushes {}, and keeps pace." if success else "{} rushes {}, and falls short.", actor, target)
        return {"success": success}
