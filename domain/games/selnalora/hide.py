"""Hide: a Challenge whose Result is the new Stealth defense."""

from collections.abc import Iterator
from typing import ClassVar, Literal, NotRequired

from pydantic import Field
from typing_extensions import TypedDict

from domain.dice.contest import Contest, Need
from domain.games.common import moving
from domain.games.selnalora import phases
from domain.games.selnalora.challenges import Rolled, Rolls, challenge
from domain.games.selnalora.state import Character, Element, Scene
from domain.games.selnalora.tactics import REPEAT_PENALTY, TacticUsed, use_tactic
from domain.games.selnalora.watching import Watch, watching
from domain.rulebook.command import GroupAction, GroupSuccess
from domain.rulebook.effect import Effect
from domain.rulebook.marks.seen import CharacterId, PartyOnly, Public, Seen
from domain.rulebook.moves.candidates import Candidate, Fields, Option
from domain.rulebook.objection import DOWN, Objection
from domain.rulebook.play import Play
from domain.rulebook.shared_effects import Attempted
from domain.values import Json, Name

IN_SIGHT = Objection("in_sight", "{actor} must be out of every foe's line of sight to hide.")
WRONG_ELEMENT = Objection("wrong_element", "In combat {actor} hides with Earth or Air.")
NOT_HIDDEN = Objection("not_hidden", "{actor} is not under Stealth. Use `hide` first.", liftable=False)


def stealthy_elements(actor: Character) -> tuple[str, ...]:
    """Earth and Air are always suggested, and the others if they are on her sheet."""
    return ("earth", "air") + ("water",) * bool(actor.traits.water) + ("fire",) * bool(actor.traits.fire)


class TookCover(Effect):
    """A hide, and the Stealth that came of it."""

    actor: Public[CharacterId]
    tactic: Public[str]
    success: Public[bool]
    stealth: PartyOnly[int]
    penalty: PartyOnly[int]

    seen = Seen.TABLE

    def wording(self) -> str:
        cost = ", after -{penalty} for repeating it" if self.penalty else ""
        verb = "hides" if self.success else "fails to hide"
        return f"{{actor}} {verb}: {{tactic}}.[ {{actor}} has Stealth {{stealth}}{cost}.]"


class Hider(TypedDict):
    success: Public[bool]
    stealth: NotRequired[PartyOnly[int]]
    penalty: NotRequired[PartyOnly[int]]


class Hidden(TypedDict):
    success: GroupSuccess
    actors: Public[dict[CharacterId, Hider]]


class Hide(Rolled, GroupAction):
    """Roll a new Stealth defense. Each earlier use of the same tactic is -5. A foe's line of sight prevents it."""

    type: Literal["hide"]
    tactic: Public[Name] = Field(description="How the character hides. Whether it is new is the storyteller's call.")
    element: Public[Element] = "earth"
    in_line_of_sight: Public[bool] = Field(default=False, title="In a foe's line of sight")

    title = "Hide"
    example: ClassVar[Json] = {"actor": "kira", "element": "earth", "tactic": "behind the crates"}
    records = "hide_attempted"
    enemy_rolls = ("air",)
    chance_of = "to have any Stealth"
    reminder = "Does Earth allow it here? Could a foe still guess where they are?"
    candidate: ClassVar[Candidate] = {"tactic?": "a new tactic"}

    def choices(self, scene: Scene, actor: Character) -> Fields:
        used = [Option(tactic, tactic, f"\N{MINUS SIGN}{REPEAT_PENALTY * n}") for tactic, n in actor.tactics.items()]
        return {"tactic": used, "element": stealthy_elements(actor)}

    def own_purposes(self) -> tuple[str, ...]:
        return (self.element,)

    @classmethod
    def actor_objections(cls, scene: Scene, actor: Character) -> list[Objection]:
        return phases.action_free(scene, actor)

    def objections(self, scene: Scene, actor: Character) -> Iterator[Objection]:
        if self.in_line_of_sight:
            yield IN_SIGHT
        if self.element not in ("earth", "air") and scene.fighting(actor):
            yield WRONG_ELEMENT

    def why_overtaken(self, before: Scene, after: Scene) -> str | None:
        """A new hide replaces her Stealth, which she would not have risked had she known that she had some."""
        for id in self.actor_ids():
            was, now = before.characters.get(id), after.characters.get(id)
            if was and now and now.hiding and not was.hiding:
                return f"{now.name} is now under Stealth."
        return None

    def play(self, play: Play[Scene]) -> Hidden:
        pools, tactics = {}, {}
        for hider in play.subjects:
            phases.use_action(play.scene, hider)
            tactics[hider] = use_tactic(hider, self.tactic)
            repeated = [("Repeated tactic", -tactics[hider][1])]
            pools[hider] = challenge(play, hider, self.element, ruled=repeated, stealthy=True)
        watch = Watch(play, watching(play.scene, play.subjects))
        needs = {h.id: [Need(pool.key, 0, 1), *watch.to_get_past(h, h.place, pool.key)] for h, pool in pools.items()}
        contest = Contest(needs, of="to hide unseen" if watch.pools else None)
        rolls = play.roll_together([*pools.values(), *watch.pools.values()], contest)

        for hider, (tactic, penalty) in tactics.items():
            hider.set_stealth(rolls[pools[hider].key]["total"])
            play.tell(
                TookCover(
                    actor=hider.id, tactic=self.tactic, success=hider.hiding, stealth=hider.stealth, penalty=penalty
                ),
                TacticUsed(actor=hider.id, tactic=tactic, penalty=penalty),
            )
            if not hider.hiding:
                play.cover_blown(hider, "failed to hide")
        watch.conclude(rolls)
        play.tell(*(Attempted(actor=hider.id, action="hide", success=hider.hiding) for hider in play.subjects))
        results = {h.id: Hider(success=h.hiding, stealth=h.stealth, penalty=tactics[h][1]) for h in play.subjects}
        return {"success": all(hider.hiding for hider in play.subjects), "actors": results}


class Reveal(moving.Reveal, Rolled):
    __doc__ = moving.Reveal.__doc__

    rolls: Rolls

    enemy_rolls = ("air",)  # Against her disguise.

    def objections(self, scene: Scene, actor: Character) -> Iterator[Objection]:
        if not (actor.hiding or actor.secret or actor.disguise):
            yield NOT_HIDDEN
        elif actor.down and not actor.secret:
            yield DOWN

    def stop_hiding(self, play: Play[Scene], actor: Character) -> None:
        actor.set_stealth(0)
