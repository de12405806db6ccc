"""How much each effect matters to the story. A weight depends only on the reader's own version of the event."""

from collections.abc import Callable

from domain.values import Json
from projections.recap.moments import Moment

CONTEXT = 1  # An effect of this weight is told only beside something weightier in the same event.
CLOSE_CALL = 5
THEFT = 100
HANDLING = ("thing_taken", "thing_given", "thing_dropped")


def _going_unseen(moment: Moment, effect: Json) -> int:
    caught = effect.get("spotted_by") or effect.get("flared") or effect.get("grade") == "disaster"
    if not moment.in_party(effect["actor"]):
        return 4 if caught else 0
    if caught:
        return 7
    return 3 if effect.get("to") and effect.get("unseen_by") else 2 if effect.get("to") else CONTEXT


def _search(moment: Moment, effect: Json) -> int:
    return 7 if effect["found"] else 0


def _attack(moment: Moment, effect: Json) -> int:
    if not effect["hit"]:
        return 2
    return 7 if effect["unexpected"] else 4 if effect["kind"] == "decisive" else 3


def _roll(moment: Moment, effect: Json) -> int:
    if moment.in_party(effect["actor"]) and (effect.get("grade") in ("flourish", "disaster") or effect.get("botch")):
        return 5
    return 4 if effect.get("target") else CONTEXT


def _for_the_party(weight: int, otherwise: int = 0) -> Callable[[Moment, Json], int]:
    return lambda moment, effect: weight if moment.in_party(effect["actor"]) else otherwise


# An effect that is not here is told only in the scenes.
WEIGHTS: dict[str, int | Callable[[Moment, Json], int]] = {
    **dict.fromkeys(("alarm_raised", "surrendered", "rout_checked", "unmasked", "theft_failed"), 8),
    **dict.fromkeys(("incapacitated", "knocked_out"), _for_the_party(15, otherwise=8)),
    "came_round": _for_the_party(14, otherwise=5),
    **dict.fromkeys(("spotted", "spotted_from_hiding", "hold_tried", "hold_ended"), 7),
    **dict.fromkeys(("seen_in_the_open", "found", "ambush_sprung", "went_to_ground"), 6),
    **dict.fromkeys(("battle_joined", "combat_started", "disguised"), 6),
    **dict.fromkeys(("described", "narrated", "noted", "hurt_by_trap"), 5),
    **dict.fromkeys(("unlocked", "thing_taken", "gambit_rolled"), 4),
    **dict.fromkeys(("noted_in_secret", "noise_made", "fooled", "body_dropped", "alarm_ended", "withdrew"), 3),
    **dict.fromkeys(
        ("disguise_removed", "wounded", "lock_held", "peeked", "took_cover", "thing_given", "thing_dropped"), CONTEXT
    ),
    **dict.fromkeys(("hid", "sneaked", "crept", "came_upon", "ground_rolled"), _going_unseen),
    **dict.fromkeys(("roll_made", "challenged"), _roll),
    "searched": _search,
    "secret_way_found": lambda moment, effect: 6 if effect.get("by") or moment.told.actors else 0,
    "stepped_out": lambda moment, effect: 7 if effect.get("forced") else 0,
    "attacked": _attack,
    "own_conditions_set": _for_the_party(5),
    "initiative_changed": _for_the_party(4),
    "moved": _for_the_party(2),
    "entered": lambda moment, effect: 4 if moment.after.party(effect["place"]) else 0,
    "heard": lambda moment, effect: 8 if effect["what"] == "alarm" else 0,
    "alertness_changed": lambda moment, effect: 3 if effect.get("reason") and effect["now"] > effect["was"] else 0,
    "mood_changed": lambda moment, effect: 5 if effect["mood"] == "alarmed" else 0,
}

# The lead avoids many turning points of one kind. Each type of effect is a kind, unless it is grouped here.
HIDING, NEAR_THING = "hiding", "close_call"
KINDS = dict.fromkeys(("hid", "sneaked", "crept", "came_upon", "searched", "spotted", "seen_in_the_open"), HIDING)
KINDS |= dict.fromkeys(("alarm_raised", "heard", "mood_changed"), "alarm")
KINDS |= {"came_round": "knocked_out"}  # As it weighs less than the fall, it is never chosen first.


def weight_of(moment: Moment, effect: Json) -> int:
    weight = WEIGHTS.get(effect["type"], 0)
    return weight if isinstance(weight, int) else weight(moment, effect)


def weight_of_summary(moment: Moment) -> int:
    """Weighs an event that was stored without effects."""
    if any(moment.sightings()):
        return 7
    return 5 if moment.event.command.get("text") and moment.event.command["text"] in moment.told.summary else 2
