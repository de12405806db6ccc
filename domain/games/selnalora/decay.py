"""Combat wears a hider's Stealth down by 1d6 at the end of each of her turns."""

from collections.abc import Sequence

from domain.dice.pools import Pool
from domain.games.selnalora.challenges import DECAY, NO_INPUT
from domain.games.selnalora.state import Character, Scene
from domain.rulebook.effect import Effect
from domain.rulebook.marks.seen import CharacterId, PartyOnly, Public, Seen
from domain.rulebook.play import Play


class StealthDecayed(Effect):
    actor: Public[CharacterId]
    hiding: Public[bool]
    lost: PartyOnly[int]
    now: PartyOnly[int]

    seen = Seen.TABLE

    def wording(self) -> str:
        return "[{actor}'s Stealth decays by {lost}, to {now}.]" + " {actor} is no longer hidden." * (not self.hiding)


def decay_stealth(play: Play[Scene], hiders: Sequence[Character]) -> None:
    pools = {hider: _decay_pool(play, hider) for hider in hiders}
    rolls = play.roll_together(list(pools.values())) if pools else {}
    for hider, pool in pools.items():
        lost = rolls[pool.key]["total"]
        hider.set_stealth(hider.stealth - lost)
        play.tell(StealthDecayed(actor=hider.id, hiding=hider.hiding, lost=lost, now=hider.stealth))
        if not hider.hiding:
            play.cover_blown(hider, "Stealth decayed")


def _decay_pool(play: Play[Scene], hider: Character) -> Pool:
    key, given = play.next_roll(hider, "decay", NO_INPUT)
    return Pool(
        key=key,
        roller=hider,
        actor=hider,
        given=given,
        die=DECAY,
        base=1,
        trait="",
        own=[(given.label or "Bonus", given.bonus)],
        ruled=play.scene.conditions_on(hider, "decay"),
        floored=True,
    )
