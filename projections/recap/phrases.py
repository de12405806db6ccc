"""How each effect is told. One that is not named here gets its sentence in the log, so a new rule needs nothing."""

from collections.abc import Callable, Iterator
from itertools import groupby

from domain.campaign.seats import is_seat
from domain.encounter.narration import sentences
from domain.rulebook.effect import read_effect
from domain.values import Json, counted
from projections.recap.clauses import Clause, at, closed, joined, sentence, the
from projections.recap.moments import Moment

BOOKKEEPING = {
    *("adjusted", "approval_set", "dice_shown", "overridden", "encounter_ended", "unveiled", "stayed"),
    *("place_set", "place_removed", "linked", "unlinked", "place_conditions_set", "own_conditions_set"),
    *("patrol_set", "cue_set", "cue_came_due", "cue_dismissed", "cue_removed", "could_not_watch", "put_on_guard"),
    *("turn_ended", "round_began", "phase_began", "phase_ended", "scene_began", "delayed", "aimed"),
    *("initiative_changed", "initiative_shifted", "hold_kept", "magnitude_lost", "ground_declared"),
    *("condition_ended", "ruled_condition_ended", "place_condition_ended", "full_defense_taken"),
    *("paid", "willpower_regained", "charm_ended", "rested", "alertness_unchanged", "stealth_worn_down"),
    *("budget_spent", "sneak_priced"),
}

# The same for events that were stored without effects, by the event's type.
BOOKKEEPING_EVENTS = {
    *("character_adjusted", "approval_set", "rolls_disclosed", "conditions_set", "encounter_ended"),
    *("turn_ended", "round_advanced", "phase_advanced", "scene_started"),
}

_ANIMA = {"dim": "", "glowing": "begins to glow", "burning": "flares, and burns", "bonfire": "flares into a bonfire"}

Phrase = Callable[[Moment, Json], Clause | None]
PHRASES: dict[str, Phrase] = {}


def clauses_of(moment: Moment) -> Iterator[Clause]:
    if not moment.has_effects:
        if moment.told.type not in BOOKKEEPING_EVENTS:
            yield sentence(closed(moment.told.summary), apart=moment.told.type == "noted")
        return
    worth_telling = [effect for effect in moment.told.effects if effect["type"] not in BOOKKEEPING]
    for phrase, effects in groupby(worth_telling, lambda effect: PHRASES.get(effect["type"])):
        if phrase:
            yield from filter(None, [phrase(moment, effect) for effect in effects])
        else:
            yield from map(sentence, sentences(map(read_effect, effects), moment.names))


def _tells(*types: str) -> Callable[[Phrase], Phrase]:
    def register(phrase: Phrase) -> Phrase:
        PHRASES.update(dict.fromkeys(types, phrase))
        return phrase

    return register


def _does(moment: Moment, effect: Json, verb: str, rest: str = "", result: str = "", routine: bool = False) -> Clause:
    return Clause((moment.names[effect["actor"]],), verb, rest, result, routine=routine)


# Words.


@_tells("described")
def _stunt(moment: Moment, effect: Json) -> Clause:
    return sentence(f"{moment.names[effect['actor']]}: “{closed(effect['text'])}”", apart=True)


@_tells("noted", "noted_in_secret")
def _note(moment: Moment, effect: Json) -> Clause:
    text, event = closed(effect["text"]), moment.event
    return sentence(f"{event.by_name}: “{text}”" if is_seat(event.by) else text, apart=True)


@_tells("cue_played")
def _cue(moment: Moment, effect: Json) -> Clause:
    return sentence(joined(closed(effect["name"]), closed(effect.get("text") or "")))


# Coming and going.


@_tells("entered")
def _entrance(moment: Moment, effect: Json) -> Clause:
    return _does(moment, effect, "appears|appear", at(effect["place"]))


@_tells("moved")
def _move(moment: Moment, effect: Json) -> Clause | None:
    """A patrol's steps matter only where the party is."""
    was, now = effect.get("was"), effect.get("now")
    if effect["how"] == "sneak":
        return None
    if now and moment.in_party(effect["actor"]):
        return _does(moment, effect, "goes|go", f"to {the(now)}")
    if now and moment.after.party(now):
        return _does(moment, effect, "comes|come", f"to {the(now)}", routine=True)
    if was and moment.before.party(was):
        return _does(moment, effect, "moves|move", "on", routine=True)
    return None


@_tells("secret_way_found")
def _secret_way(moment: Moment, effect: Json) -> Clause:
    return sentence(f"There is a secret way between {the(effect['one'])} and {the(effect['other'])}.")


@_tells("time_passed")
def _time(moment: Moment, effect: Json) -> Clause:
    return sentence("Time passes.", routine=True)


# Hiding and finding.


def _past_watchers(moment: Moment, effect: Json, verb: str, rest: str = "") -> Clause:
    who = (moment.names[effect["actor"]],)
    if effect.get("flared"):
        return Clause(who, verb, rest, ", but is given away by a blazing anima|, but are given away by blazing animas")
    if effect["spotted_by"]:
        return Clause(who, verb, rest, ", but is spotted by |, but are spotted by ", moment.named(effect["spotted_by"]))
    if not effect["success"]:
        botched = effect.get("botch")
        return Clause(who, verb, rest, ", and botches it|, and botch it" if botched else ", but fails|, but fail")
    if effect["unseen_by"]:
        return Clause(who, verb, rest, ", unseen by ", moment.named(effect["unseen_by"]))
    return Clause(who, verb, rest)


@_tells("hid")
def _hide(moment: Moment, effect: Json) -> Clause:
    return _past_watchers(moment, effect, "hides|hide" if effect["success"] else "tries to hide|try to hide")


def _onward(effect: Json) -> str:
    return f"to {the(effect['to'])}" if effect.get("to") else "on"


@_tells("sneaked")
def _sneak(moment: Moment, effect: Json) -> Clause:
    return _past_watchers(moment, effect, "sneaks|sneak", _onward(effect))


@_tells("crept")
def _creep(moment: Moment, effect: Json) -> Clause:
    result = ", but it is a Disaster, and cover is blown" if effect["grade"] == "disaster" else ""
    return _does(moment, effect, "sneaks|sneak", _onward(effect), result)


@_tells("took_cover")
def _tactic(moment: Moment, effect: Json) -> Clause:
    verb = "hides|hide" if effect["success"] else "fails to hide|fail to hide"
    return _does(moment, effect, verb, f"(“{effect['tactic']}”)")


@_tells("ground_rolled")
def _ground_roll(moment: Moment, effect: Json) -> Clause:
    if not effect["success"]:
        return _past_watchers(moment, effect, "tries to go to ground|try to go to ground")
    pursuers = moment.named(effect["unseen_by"]) if effect["unseen_by"] else "pursuit"
    return _does(moment, effect, "eludes|elude", pursuers, routine=True)


@_tells("went_to_ground")
def _gone_to_ground(moment: Moment, effect: Json) -> Clause:
    return _does(moment, effect, "goes|go", "to ground, beyond any search")


@_tells("came_upon")
def _come_upon(moment: Moment, effect: Json) -> Clause | None:
    if effect["spotted_by"]:
        return _does(moment, effect, "is|are", f"spotted by {moment.named(effect['spotted_by'])}")
    if effect["unseen_by"]:
        return _does(moment, effect, "stays|stay", f"hidden from {moment.named(effect['unseen_by'])}", routine=True)
    return None


@_tells("searched")
def _search(moment: Moment, effect: Json) -> Clause:
    if effect["found"]:
        return _does(moment, effect, "searches, and finds|search, and find", moment.named(effect["found"]))
    return _does(moment, effect, "searches|search", "", ", and finds no one|, and find no one", routine=True)


@_tells("spotted")
def _sighting(moment: Moment, effect: Json) -> Clause | None:
    """Unless the roll or the search has said it."""
    hider, observer = effect["actor"], effect["by"]
    rolls, searches = moment.effects("hid", "sneaked", "ground_rolled", "came_upon"), moment.effects("searched")
    if any(roll["actor"] == hider and observer in roll["spotted_by"] for roll in rolls):
        return None
    if any(search["actor"] == observer and hider in search["found"] for search in searches):
        return None
    return Clause((moment.names[observer],), "spots|spot", moment.names[hider])


@_tells("spotted_from_hiding")
def _seen_by_someone(moment: Moment, effect: Json) -> Clause | None:
    told_by_whom = any(hider == effect["actor"] for _, hider in moment.sightings())
    return None if told_by_whom else _does(moment, effect, "is|are", "spotted")


@_tells("stealth_decayed")
def _decay(moment: Moment, effect: Json) -> Clause | None:
    return None if effect["hiding"] else _does(moment, effect, "is|are", "no longer hidden")


@_tells("alertness_changed")
def _alertness(moment: Moment, effect: Json) -> Clause | None:
    """The rise that every round brings is left to the ending."""
    if effect["was"] is None or moment.effects("phase_ended"):
        return None
    reason = f" ({effect['reason']})" if effect.get("reason") else ""
    return sentence(f"Alertness {'rises' if effect['now'] > effect['was'] else 'falls'} to {effect['now']}{reason}.")


# Fighting.


@_tells("attacked")
def _attack(moment: Moment, effect: Json) -> Clause | None:
    if moment.effects("gambit_rolled") or (moment.effects("clashed") and not effect["hit"]):
        return None
    target, missed = moment.names[effect["target"]], "" if effect["hit"] else ", but misses|, but miss"
    if effect["unexpected"] == "ambush":
        return _does(moment, effect, "ambushes|ambush", target, missed)
    if effect["unexpected"]:
        return _does(moment, effect, "takes|take", f"{target} by surprise", missed)
    if effect["hit"] and effect["kind"] == "decisive":
        return _does(moment, effect, "lands|land", f"a decisive blow on {target}")
    plain = not moment.effects("described", "crashed", "incapacitated", "clashed", "size_lost")
    return _does(moment, effect, "hits|hit" if effect["hit"] else "misses|miss", target, routine=plain)


@_tells("gambit_rolled")
def _gambit(moment: Moment, effect: Json) -> Clause:
    verb = "pulls off|pull off" if effect["success"] else "fails at|fail at"
    return _does(moment, effect, verb, f"a gambit against {moment.names[effect['target']]}: {effect['name']}")


@_tells("wounded")
def _wound(moment: Moment, effect: Json) -> Clause | None:
    if any(fallen["actor"] == effect["actor"] for fallen in moment.effects("incapacitated")):
        return None
    return _does(moment, effect, "loses|each lose", counted(effect["levels"], "health level"))


@_tells("size_lost")
def _losses(moment: Moment, effect: Json) -> Clause | None:
    return _does(moment, effect, "dwindles|dwindle", f"to Size {effect['now']}") if effect["now"] else None


@_tells("crashed")
def _crash(moment: Moment, effect: Json) -> Clause | None:
    """One that only comes of rejoining the fight is no blow."""
    return None if moment.effects("left_ground") else _does(moment, effect, "is|are", "left reeling, in Crash")


@_tells("incapacitated")
def _fall(moment: Moment, effect: Json) -> Clause | None:
    if any(check["actor"] == effect["actor"] and not check["holds"] for check in moment.effects("rout_checked")):
        return None
    return _does(moment, effect, "is|are", "down")


@_tells("hold_tried")
def _hold(moment: Moment, effect: Json) -> Clause:
    verb = "holds|hold" if effect["rounds_left"] else "fails to hold|fail to hold"
    return _does(moment, effect, verb, f"{moment.names[effect['hostage']]} at bay")


@_tells("hostage_cooperated")
def _cooperation(moment: Moment, effect: Json) -> Clause:
    return sentence(f"{moment.names[effect['hostage']]} cooperates.", routine=True)


@_tells("hold_ended")
def _end_of_hold(moment: Moment, effect: Json) -> Clause | None:
    """One that a blow ended needs no words."""
    said = sentences([read_effect(effect)], moment.names)
    return None if moment.effects("attacked", "fight_ended", "encounter_ended") else sentence(" ".join(said))


@_tells("hostage_struggled")
def _struggle(moment: Moment, effect: Json) -> Clause:
    return Clause((moment.names[effect["hostage"]],), "struggles|struggle")


@_tells("showdown_rolled")
def _showdown(moment: Moment, effect: Json) -> Clause:
    return sentence(f"It comes to a showdown between {moment.named([effect['actor'], effect['hostage']])}.")


@_tells("ambush_sprung")
def _ambush(moment: Moment, effect: Json) -> Clause:
    return _does(
        moment, effect, "springs|spring" if effect["budget"] else "fails to spring|fail to spring", "an ambush"
    )


@_tells("purchased")
def _purchase(moment: Moment, effect: Json) -> Clause | None:
    return None if effect.get("element") else sentence("The party seizes the initiative.")


@_tells("combat_started")
def _combat(moment: Moment, effect: Json) -> Clause:
    return sentence("A fight breaks out.")


# Essence, and other rolls.


@_tells("anima_changed")
def _flare(moment: Moment, effect: Json) -> Clause | None:
    levels = list(_ANIMA)
    if levels.index(effect["now"]) <= levels.index(effect["was"]):
        return None
    return sentence(f"{moment.names[effect['actor']]}'s anima {_ANIMA[effect['now']]}.")


@_tells("charm_begun")
def _charm(moment: Moment, effect: Json) -> Clause:
    return _does(moment, effect, "calls|call", f"on {effect['charm']}")


@_tells("roll_made")
def _roll(moment: Moment, effect: Json) -> Clause:
    verb = "succeeds|succeed" if effect["success"] else "fails|fail"
    pool = f"at {effect['pool'].replace('_', ' ').title()}" if effect.get("pool") else ""
    return _does(moment, effect, verb, joined(pool, _against(moment, effect)), ": a botch" * bool(effect.get("botch")))


@_tells("challenged")
def _challenge(moment: Moment, effect: Json) -> Clause:
    what = joined(f"a Challenge of {effect['element'].capitalize()}", _against(moment, effect))
    return _does(moment, effect, "makes|make", what, f": a {effect['grade'].capitalize()}")


def _against(moment: Moment, effect: Json) -> str:
    return f"against {moment.names[effect['target']]}" if effect.get("target") else ""
