"""The dice that an amended action keeps."""

from dataclasses import replace

from domain.dice.pools import Roll, RollInput
from domain.dice.roller import Kept
from domain.encounter.log.events import Event
from domain.rulebook.command import Command
from domain.values import Json


def dice_of(original: Event) -> dict[str, Kept]:
    """Every roll's dice or total, by its key, including those that were entered for a roll that was not made."""
    kept = {key: dice for key, given in original.command.get("rolls", {}).items() if (dice := _as_typed(given))}
    kept |= original.spare_dice
    numbers = {draw.partition("/")[2]: drawn - 1 for draw, drawn in original.draws.items()}
    for roll in original.rolls:
        if (key := roll["key"]) in numbers:  # A disclosed roll draws nothing.
            kept[key] = replace(_as_rolled(roll, kept.get(key)), number=numbers[key])
    return kept


def _as_typed(given: Json) -> Kept | None:
    if given.get("total") is not None:
        return Kept(total=given["total"])
    return None if given.get("faces") is None else Kept(tuple(given["faces"]), real=len(given["faces"]))


def _as_rolled(roll: Roll, earlier: Kept | None) -> Kept:
    faces = tuple(roll["faces"])
    if earlier and (earlier.total is not None or len(earlier.faces) > len(faces)):
        return earlier
    if roll["source"] == "server":
        return Kept(faces, sides=roll["sides"])
    if faces or roll["pool"] == 0 == roll["total"]:
        return Kept(faces, real=len(faces) - roll.get("topped_up", 0), sides=roll["sides"])
    ruled = sum(modifier["amount"] for modifier in roll["modifiers"] if modifier["to"] == "total")
    return Kept(total=roll["total"] - ruled)


def without_emptied(kept: dict[str, Kept], command: Command) -> dict[str, Kept]:
    """An explicit null drops what was typed in, so that the server rolls."""
    emptied = [key for key, given in command.rolls.items() if key in kept and _empties(given, kept[key])]
    return kept | {key: Kept(number=kept[key].number) for key in emptied}


def _empties(given: RollInput, dice: Kept) -> bool:
    typed = "total" if dice.total is not None else "faces" if dice.real else None
    return not given.entered and typed in given.model_fields_set


def leaving_kept_faces(command: Command, kept: dict[str, Kept], original: Event) -> Command:
    """Drops the faces that only repeat the original's, as their number may no longer fit the pool."""
    rolled = {roll["key"]: tuple(roll["faces"]) for roll in original.rolls}

    def repeats(key: str, given: RollInput) -> bool:
        dice = kept.get(key)
        return dice is not None and given.faces in (dice.faces, dice.faces[: dice.real], rolled.get(key))

    rolls = {
        key: given.model_copy(update={"faces": None}) if given.faces is not None and repeats(key, given) else given
        for key, given in command.rolls.items()
    }
    return command.model_copy(update={"rolls": rolls}) if rolls else command
