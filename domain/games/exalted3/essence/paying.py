"""Paying for magic, and the anima that shows it."""

from collections.abc import Iterator, Mapping
from copy import copy
from dataclasses import dataclass
from typing import NamedTuple

from domain.errors import Refusal
from domain.games.exalted3.fight.initiative import pay_initiative
from domain.games.exalted3.inputs import MotePool
from domain.games.exalted3.state import ANIMA, Anima, Character, Scene
from domain.rulebook.effect import Effect, Tally
from domain.rulebook.marks.seen import CharacterId, Public, Seen
from domain.rulebook.objection import Objection
from domain.rulebook.play import Cost, Play
from domain.values import counted

MOTES_A_LEVEL = 5
MOTES_A_ROUND = 5
MOST_WILLPOWER = 10


@dataclass(frozen=True)
class Price:
    motes: int = 0
    mute: int = 0  # How many of those raise no anima.
    willpower: int = 0
    initiative: int = 0
    pay_from: MotePool = "personal"
    charms: tuple[str, ...] = ()  # The instant Charms that it pays for.


FREE = Price()


def _motes_in_words(personal: int, peripheral: int) -> list[str]:
    return [counted(n, f"{pool} mote") for pool, n in (("personal", personal), ("peripheral", peripheral)) if n]


class Paid(Effect):
    """`showing` is how many of the peripheral motes count towards the anima. `on` is a purpose, or a Charm."""

    actor: Public[CharacterId]
    on: Public[str]
    personal: Public[int]
    peripheral: Public[int]
    showing: Public[int]
    willpower: Public[int]
    charms: Public[tuple[str, ...]] = ()

    seen = Seen.PARTY
    says = "{actor} spends {spelt}[, using {charms}]."

    @property
    def spelt(self) -> str:
        motes = _motes_in_words(self.personal, self.peripheral)
        return " and ".join([*motes, *([f"{self.willpower} Willpower"] if self.willpower else [])])

    def counts(self) -> Iterator[Tally]:
        yield Tally("spent", self.actor, self.on, (1, self.personal + self.peripheral, self.willpower))


class AnimaChanged(Effect):
    actor: Public[CharacterId]
    was: Public[Anima]
    now: Public[Anima]

    seen = Seen.TABLE

    def wording(self) -> str:
        return "{actor}'s anima is a bonfire." if self.now == "bonfire" else "{actor}'s anima is {now}."


class WillpowerRegained(Effect):
    actor: Public[CharacterId]
    points: Public[int]

    seen = Seen.PARTY
    says = "{actor}'s stunt restores {points} Willpower."


class MotesRegained(Effect):
    actor: Public[CharacterId]
    personal: Public[int]
    peripheral: Public[int]

    seen = Seen.PARTY
    says = "{actor:regains|regain} {spelt}."
    shares_sentence = True

    @property
    def spelt(self) -> str:
        return " and ".join(_motes_in_words(self.personal, self.peripheral))


class Motes(NamedTuple):
    personal: int
    peripheral: int


def cannot_pay(payer: Character, price: Price) -> Iterator[Objection]:
    """What her sheet does not track is free."""
    motes, willpower, initiative = payer.motes, payer.willpower_left, payer.initiative
    if motes is not None and price.motes > sum(motes):
        short = f"{counted(sum(motes), 'mote')}, and that takes {price.motes}"
    elif willpower is not None and price.willpower > willpower:
        short = f"{willpower} Willpower, and that takes {price.willpower}"
    elif price.initiative and initiative is not None and price.initiative > initiative:
        short = f"Initiative {initiative}, and that takes {price.initiative}"
    else:
        return
    yield Objection("cannot_pay", f"{{actor}} has {short}.", liftable=False)


def motes_for(payer: Character, price: Price, roll: str | None = None) -> Motes:
    """What each pool gives, or a refusal if she cannot pay all of the price."""
    for objection in cannot_pay(payer, price):
        raise Refusal(objection.code, objection.text.format(actor=payer.name), roll=roll)
    if payer.motes is None:
        return Motes(0, 0)
    personal, peripheral = payer.motes
    from_personal = min(price.motes, personal) if price.pay_from == "personal" else max(0, price.motes - peripheral)
    return Motes(from_personal, price.motes - from_personal)


def pay(
    play: Play[Scene],
    payer: Character,
    price: Price,
    on: str,
    roll: str | None = None,
    against: Character | None = None,
) -> Motes:
    paid, willpower = _take(payer, price, roll)
    if any(paid) or willpower:
        showing = max(0, paid.peripheral - price.mute)
        anima = _anima_after(play, payer, showing)
        play.tell(
            Paid(actor=payer.id, on=on, showing=showing, willpower=willpower, charms=price.charms, **paid._asdict())
        )
        set_anima(play, payer, anima)
    if price.initiative and play.scene.fighting(payer):
        pay_initiative(play, payer, price.initiative, "cost", provoked_by=against)
    play.costs[payer.id] = _cost_with(play, payer, paid, willpower, payer.anima)
    return paid


def owe_on_a_hit(play: Play[Scene], payer: Character, prices: Mapping[str, Price]) -> None:
    """Refuses now what she could not pay then, and lets a preview warn her of the flare. `prices` is by roll."""
    purse, owed, willpower, showing = payer, Motes(0, 0), 0, 0
    for roll, price in prices.items():
        if price == FREE:
            continue
        purse = copy(purse)
        paid, points = _take(purse, price, roll)
        owed = Motes(owed.personal + paid.personal, owed.peripheral + paid.peripheral)
        willpower += points
        showing += max(0, paid.peripheral - price.mute)
    if any(owed) or willpower:
        play.costs_on_a_hit[payer.id] = _cost_with(play, payer, owed, willpower, _anima_after(play, payer, showing))


def _take(payer: Character, price: Price, roll: str | None) -> tuple[Motes, int]:
    """The motes and the Willpower that she has lost by it."""
    paid = motes_for(payer, price, roll)
    willpower = 0 if payer.willpower_left is None else price.willpower
    if payer.motes and any(paid):
        payer.personal, payer.peripheral = (held - given for held, given in zip(payer.motes, paid, strict=True))
    if willpower:
        payer.willpower = (payer.willpower_left or 0) - willpower
    return paid, willpower


def _anima_after(play: Play[Scene], payer: Character, showing: int) -> Anima:
    earlier = sum(e.showing for e in play.effects if isinstance(e, Paid) and e.actor == payer.id)
    levels = (earlier + showing) // MOTES_A_LEVEL - earlier // MOTES_A_LEVEL
    return ANIMA[min(ANIMA.index(payer.anima) + levels, len(ANIMA) - 1)]


def _cost_with(play: Play[Scene], payer: Character, motes: Motes, willpower: int, anima: Anima) -> Cost:
    earlier = play.costs.get(payer.id, {})
    return Cost(
        personal=earlier.get("personal", 0) + motes.personal,
        peripheral=earlier.get("peripheral", 0) + motes.peripheral,
        willpower=earlier.get("willpower", 0) + willpower,
        anima=anima,
    )


def set_anima(play: Play[Scene], character: Character, anima: Anima) -> None:
    if anima != character.anima:
        play.tell(AnimaChanged(actor=character.id, was=character.anima, now=anima))
        character.anima = anima


def reward_stunt(play: Play[Scene], character: Character, stunt: int) -> None:
    """A two-point stunt restores a point of Willpower up to her rating, and a three-point stunt two, past it."""
    now, rating = character.willpower_left, character.traits.permanent_willpower
    if stunt >= 2 and now is not None and rating is not None:
        points = min(stunt - 1, (rating if stunt == 2 else MOST_WILLPOWER) - now)
        if points > 0:
            character.willpower = now + points
            play.tell(WillpowerRegained(actor=character.id, points=points))
            play.costs[character.id] = _cost_with(play, character, Motes(0, 0), 0, character.anima)


def regain_motes(play: Play[Scene], character: Character, most: int) -> None:
    """Peripheral first. Committed motes do not come back."""
    if character.motes is None:
        return
    personal, peripheral = character.motes
    room_personal, room_peripheral = character.room_for_motes
    to_peripheral = max(0, min(most, room_peripheral - peripheral))
    to_personal = max(0, min(most - to_peripheral, room_personal - personal))
    if to_personal or to_peripheral:
        character.personal, character.peripheral = personal + to_personal, peripheral + to_peripheral
        play.tell(MotesRegained(actor=character.id, personal=to_personal, peripheral=to_peripheral))
