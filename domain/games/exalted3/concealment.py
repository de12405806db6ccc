"""Hide and sneak: one Stealth roll against each observer's Awareness."""

from collections.abc import Container, Iterator, Mapping, Sequence
from typing import ClassVar, Literal, NamedTuple

from pydantic import Field
from typing_extensions import TypedDict

from domain.dice.pools import Adjustments, Contest, Pool
from domain.errors import Objection
from domain.games.common import cast
from domain.games.exalted3 import sight, turns
from domain.games.exalted3.combat import Flurried
from domain.games.exalted3.dice import Rolled, pool, to_beat
from domain.games.exalted3.state import Character, Scene
from domain.rulebook.command import GroupAction, known_only
from domain.rulebook.play import Play
from domain.values import Json, Name

IN_COMBAT = ("In combat", -3)
OPEN_GROUND = ("Open ground", -2)

ALREADY_HIDDEN = Objection("already_hidden", "{actor} is already hidden from everyone here.")
NOT_HIDDEN = Objection("not_hidden", "{actor} is not hiding. Use `hide` first.")
NO_COVER = Objection("no_cover", "{actor} needs cover at the destination to stay hidden. Otherwise `reveal` and move.")


class Attempt(NamedTuple):
    hider: Character
    observers: Sequence[Character]
    penalties: Adjustments
    place: str | None = None


class Result(TypedDict):
    success: bool
    spotted_by: list[str]


class Concealment(TypedDict):
    success: bool
    actors: dict[str, Result]


def roll_stealth(play: Play[Scene], attempts: Sequence[Attempt], how: str) -> Concealment:
    """Each character on either side rolls once. Whoever is not beaten sees the hider."""
    stealth = {
        a.hider.id: pool(play, a.hider, "stealth", a.hider.traits.stealth_pool, penalties=a.penalties, place=a.place)
        for a in attempts
    }
    awareness: dict[str, Pool] = {}
    for attempt in sorted(attempts, key=lambda a: (a.hider.secret, a.hider.arrival)):
        for o in attempt.observers:
            o.met = o.met or attempt.hider.in_party
            if o.id not in awareness:
                awareness[o.id] = pool(play, o, "awareness", o.traits.awareness_pool, actor=attempt.hider)
    ties = play.scene.options.stealth_ties == "hider"
    needs = {
        a.hider.id: [to_beat(stealth[a.hider.id], awareness[o.id], ties=ties) for o in a.observers] for a in attempts
    }
    # Good odds on the way to a place where the party is not would tell the table that no one is there.
    private = any(a.place and not play.scene.party(a.place) for a in attempts)
    rolls = play.roll(*stealth.values(), *awareness.values(), contest=Contest(needs, private=private))

    results: dict[str, Result] = {}
    for hider, observers, _, _ in attempts:
        own = stealth[hider.id]
        hider.hiding, hider.stealth, hider.stealth_stunt = True, rolls[own.key]["total"], own.stunt
        spotters = [o for o, need in zip(observers, needs[hider.id], strict=True) if not need.met(rolls)]
        hider.seen_by = tuple(set(hider.seen_by).difference([o.id for o in observers]))
        for spotter in spotters:
            sight.spot(play, spotter, hider)
        if spotters:
            play.cover_blown(hider, how)
        results[hider.id] = {"success": not spotters, "spotted_by": [spotter.id for spotter in spotters]}
    return {"success": all(result["success"] for result in results.values()), "actors": results}


def tell_of(
    play: Play[Scene], attempts: Sequence[Attempt], outcome: Concealment, verbs: tuple[str, str], rest: str = ""
) -> None:
    """One sentence for those who fared alike. `verbs` is for one hider and for several."""
    alike: dict[tuple[Character | None, tuple[Character, ...], tuple[Character, ...]], list[Character]] = {}
    for hider, observers, _, _ in attempts:
        spotted_by = outcome["actors"][hider.id]["spotted_by"]
        named = [o for o in observers if o.known or not hider.known]
        spotters, beaten = (tuple([o for o in named if (o.id in spotted_by) == saw]) for saw in (True, False))
        # Someone unknown gets a sentence of her own, which the table's version leaves out.
        alike.setdefault((None if hider.known else hider, spotters, beaten), []).append(hider)
    for (_, spotters, beaten), hiders in alike.items():
        who, verb = (hiders[0], verbs[0]) if len(hiders) == 1 else (hiders, verbs[1])
        fared = " but ".join(["spotted by {}"] * bool(spotters) + ["unseen by {}"] * bool(beaten))
        play.say(f"{{}} {{}}{', ' * bool(fared)}{fared}.", who, verb + rest, *filter(None, (spotters, beaten)))


class StealthRoll(Rolled):
    own_rolls = ("stealth",)
    enemy_rolls = ("awareness",)

    def for_table(self, outcome: Concealment, scene: Scene, known: Container[str]) -> Concealment:
        results: Mapping[str, Result] = known_only(outcome["actors"], known)
        return {
            "success": all(result["success"] for result in results.values()),
            "actors": {
                id: {"success": result["success"], "spotted_by": [o for o in result["spotted_by"] if o in known]}
                for id, result in results.items()
            },
        }


class Hide(StealthRoll, Flurried, GroupAction):
    """Hide from every enemy who now sees the actor. In the fight it is at -3 and takes the whole action."""

    type: Literal["hide"]

    label = "Hide"
    example: ClassVar[Json] = {"actor": "kira", "rolls": {"kira.stealth": {"stunt": 1}}}
    records = "hide_attempted"

    def objections(self, scene: Scene, actor: Character) -> Iterator[Objection]:
        yield from turns.whole_action_free(scene, actor, "hide", flurry=self.flurry)
        if actor.hiding and not (actor.seen_by and _watching(scene, actor)):
            yield ALREADY_HIDDEN

    def play(self, play: Play[Scene]) -> Concealment:
        scene, attempts = play.scene, []
        for actor in (scene.characters[subject.id] for subject in play.subjects):
            turns.use_action(scene, actor, "hide")
            attempts.append(Attempt(actor, _watching(scene, actor), [IN_COMBAT] if scene.fighting(actor) else []))
            actor.seen_by = ()
        outcome = roll_stealth(play, attempts, "failed to hide")
        for success, verbs in ((True, ("hides", "hide")), (False, ("tries to hide", "try to hide"))):
            tell_of(play, [a for a in attempts if outcome["actors"][a.hider.id]["success"] == success], outcome, verbs)
        return outcome


def _watching(scene: Scene, actor: Character) -> list[Character]:
    return [o for o in scene.observers_of(actor) if not actor.hiding or o.id in actor.seen_by]


class Sneak(StealthRoll, GroupAction):
    """Move while hiding, with a new roll against all who could find the actor. In the fight it takes the move."""

    type: Literal["sneak"]
    to: Name | None = Field(default=None, description="Another place. Every enemy there opposes the roll as well.")
    open_ground: bool = Field(default=False, title="Across open ground")
    cover_at_destination: bool = Field(default=True, title="There is cover at the end")

    label = "Sneak"
    example: ClassVar[Json] = {"actors": ["kira", "bram"], "to": "hall"}
    records = "sneak_attempted"
    public = ("to", "open_ground", "cover_at_destination")

    def objections(self, scene: Scene, actor: Character) -> Iterator[Objection]:
        if not actor.hiding:
            yield NOT_HIDDEN
        yield from turns.on_turn(scene, actor)
        if actor.moved and scene.fighting(actor):
            yield turns.MOVE_SPENT
        if not self.cover_at_destination:
            yield NO_COVER

    def play(self, play: Play[Scene]) -> Concealment:
        scene, attempts = play.scene, []
        to = scene.place_called(self.to) if self.to else None
        for actor in (scene.characters[subject.id] for subject in play.subjects):
            if turns.use_turn(scene, actor):
                actor.moved = True
            observers = [o for o in scene.observers_of(actor) if o.id not in actor.seen_by]
            if to and to != actor.place:
                observers += scene.observers_of(actor, to)
            penalties = [IN_COMBAT] * scene.fighting(actor) + [OPEN_GROUND] * self.open_ground
            attempts.append(Attempt(actor, observers, penalties, to))
        outcome = roll_stealth(play, attempts, "heard sneaking")
        tell_of(play, attempts, outcome, ("sneaks", "sneak"), f" to {to}" if to else "")
        for attempt in attempts:
            actor = attempt.hider
            actor.place = to or actor.place
            # Seen by everyone on the way, she is not hiding when she arrives, even in an empty room.
            if attempt.observers and len(outcome["actors"][actor.id]["spotted_by"]) == len(attempt.observers):
                sight.stop_hiding(actor)
        return outcome


class Reveal(cast.Reveal):
    __doc__ = cast.Reveal.__doc__

    def objections(self, scene: Scene, actor: Character) -> Iterator[Objection]:
        if not actor.secret:
            if not actor.hiding:
                yield NOT_HIDDEN
            yield from turns.able(scene, actor)

    def stop_hiding(self, play: Play[Scene], actor: Character) -> None:
        sight.step_into_view(play, actor)
