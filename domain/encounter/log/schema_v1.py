"""Reading schema v1, whose events had no effects.

Analytics then counted an event's type, its outcome, and a list of `beats`. Those become the effects that count the
same today. They are not all that followed from the event, so the API does not show them.
"""

from collections.abc import Iterator

from domain.values import Json

_ADDED_SINCE = {"effects", "amended_by", "spare_dice"}
_FOR_EACH_ACTOR = {"hide_attempted": "hide", "sneak_attempted": "sneak"}
_FOR_THE_EVENT = {"ambush_sprung": "ambush", "ground_rolled": "ground_roll"}


def upcast(body: Json) -> Json:
    if _ADDED_SINCE & body.keys():
        raise ValueError("v1 had no such field")
    beats = body.pop("beats", ())
    body["effects"] = [*_attempts(body, body["outcome"]), *_from_beats(body, beats)]
    if side := body.get("table"):
        outcome = body["outcome"] if side.get("outcome") is None else side["outcome"]
        without_reasons = [[*beats[n][:4], ""] for n in side.pop("beats", ())]
        side["effects"] = [*_attempts(body, outcome), *_from_beats(body, without_reasons)]
    return body


def _attempts(body: Json, outcome: Json) -> Iterator[Json]:
    type = body["type"]
    if type in _FOR_EACH_ACTOR:
        for id, result in outcome.get("actors", {}).items():
            yield {"type": "attempted", "actor": id, "action": _FOR_EACH_ACTOR[type], "success": result["success"]}
    elif type in _FOR_THE_EVENT and "success" in outcome:
        actor, action = body["actors"][0], _FOR_THE_EVENT[type]
        yield {"type": "attempted", "actor": actor, "action": action, "success": outcome["success"]}
    elif type == "hold_started" and outcome:
        yield {"type": "hold_tried", "actor": body["actors"][0]}


def _from_beats(body: Json, beats: list[list[object]]) -> Iterator[Json]:
    alertness = body["changes"].get("scene", {}).get("alertness")
    if body["type"] == "encounter_opened" and alertness is not None:
        yield {"type": "alertness_changed", "was": None, "now": alertness, "why": "start"}
    for kind, actor, label, amount, detail in beats:
        match kind:
            case "alertness" if alertness is not None:
                was = alertness - amount
                yield {"type": "alertness_changed", "was": was, "now": alertness, "why": label, "reason": detail}
            case "cover_blown":
                yield {"type": "cover_blown", "actor": actor, "how": label}
            case "hold_ended":
                yield {"type": "hold_ended", "actor": actor, "how": label}
            case "ground":
                yield {"type": "went_to_ground" if label == "escaped" else "left_ground", "actor": actor, "how": label}
            case "ambush_damage":
                yield {"type": "ambush_damage", "actor": actor, "kind": label, "damage": amount}
            case "tactic":
                yield {"type": "tactic_used", "actor": actor, "tactic": label, "penalty": amount}
            case "purchase":
                yield {"type": "purchased", "actor": actor, "what": label, "points": amount}
