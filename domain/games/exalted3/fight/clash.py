"""A clash: two who act on the same Initiative attack each other at once."""

from collections.abc import Iterator

from pydantic import Field

from domain.dice.contest import Contest
from domain.dice.pools import Pool
from domain.games.exalted3.dice import to_beat
from domain.games.exalted3.fight import ranges, turns
from domain.games.exalted3.fight.strike import Kind, Strike, cannot_be_decisive
from domain.games.exalted3.state import Character, Scene
from domain.games.exalted3.traits import Band
from domain.rulebook.conditions import impose
from domain.rulebook.effect import Effect
from domain.rulebook.marks.seen import CharacterId, Public, Seen
from domain.rulebook.objection import Objection
from domain.rulebook.play import Play
from domain.values import Name, Value

LOSERS_DEFENSE = -2

NOT_TOGETHER = Objection("cannot_clash", "{target} does not act on the same Initiative as {actor}.")
NO_ACTION = Objection("cannot_clash", "{target} has no action left to clash with.")
UNAWARE = Objection("cannot_clash", "{target} cannot clash with someone who is hidden from him.")


class Clash(Value):
    """The target's own attack."""

    kind: Public[Kind] = "withering"
    weapon: Name | None = Field(default=None, description="If left out, the first that reaches.")


class Clashed(Effect):
    """With no `winner`, both miss."""

    actor: Public[CharacterId]
    target: Public[CharacterId]
    winner: Public[CharacterId | None]

    seen = Seen.TABLE

    def wording(self) -> str:
        return "{actor} and {target} clash, and " + ("{winner} wins." if self.winner else "neither wins.")


def cannot_clash(
    scene: Scene, attacker: Character, target: Character, clash: Clash, band: Band | None
) -> Iterator[Objection]:
    if target.place_in_order != attacker.place_in_order and target.id not in scene.tied:
        yield NOT_TOGETHER
    if target.turn == "ended" or target.actions_taken or turns.able(scene, target):
        yield NO_ACTION
    if target.id in attacker.hidden_from:
        yield UNAWARE
    weapon = ranges.weapon_of(scene, target, attacker, clash.weapon, band)
    his_own = [
        *(cannot_be_decisive(target) if clash.kind == "decisive" else ()),
        *ranges.too_far(scene, target, attacker, weapon, band or ranges.band_between(scene, target, attacker, weapon)),
    ]
    for objection in his_own:
        yield objection._replace(code="cannot_clash", text=objection.text.format(actor="{target}", target="{actor}"))


def resolve_clash(
    play: Play[Scene], hers: Strike, swing: Pool, clash: Clash, band: Band | None
) -> tuple[Strike | None, int]:
    """The strike that won, if either did, and its damage. Defense counts for nothing."""
    attacker, target = hers.attacker, hers.target
    his = Strike.of(play.scene, target, attacker, clash.kind, clash.weapon, band)
    turns.act_ahead_of_turn(play, target, "attack")
    parry = his.swing(play, (), actor=attacker)
    his.check_damage(play)
    she_wins, he_wins = to_beat(swing, parry, ties=False), to_beat(parry, swing, ties=False)
    rolls = play.roll_together([swing, parry], Contest({attacker.id: [she_wins]}, of="to win the clash"))

    winner = hers if she_wins.met(rolls) else his if he_wins.met(rolls) else None
    play.tell(Clashed(actor=attacker.id, target=target.id, winner=winner.attacker.id if winner else None))
    dealt = 0
    for strike in (hers, his):
        play.tell(strike.effect(hit=strike is winner))
        strike.follow_through(play)
    if winner:
        impose(winner.target, "Lost a clash", "defense", LOSERS_DEFENSE, "turn")
        dealt = winner.land(play, abs(rolls[swing.key]["total"] - rolls[parry.key]["total"]), clash=True)
    for strike in (hers, his):
        if strike is not winner:
            strike.miss(play)
    return winner, dealt
