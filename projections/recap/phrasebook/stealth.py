"""Hiding and finding."""

from domain.values import Json, capital, listed, possessive
from projections.recap.clauses import Clause, at, closed, joined, sentence, the, the_thing
from projections.recap.moments import Moment
from projections.recap.phrasebook.phrase import Phrases, does

PHRASES = Phrases()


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


@PHRASES.tell("hid")
def _hide(moment: Moment, effect: Json) -> Clause:
    return _past_watchers(moment, effect, "hides|hide" if effect["success"] else "tries to hide|try to hide")


def _onward(effect: Json) -> str:
    return f"to {the(effect['to'])}" if effect.get("to") else "on"


@PHRASES.tell("sneaked")
def _sneak(moment: Moment, effect: Json) -> Clause:
    return _past_watchers(moment, effect, "sneaks|sneak", _onward(effect))


@PHRASES.tell("crept")
def _creep(moment: Moment, effect: Json) -> Clause:
    result = ", but blunders into view|, but blunder into view" if effect["grade"] == "disaster" else ""
    return does(moment, effect, "sneaks|sneak", _onward(effect), result)


@PHRASES.tell("took_cover")
def _tactic(moment: Moment, effect: Json) -> Clause:
    verb = "hides|hide" if effect["success"] else "fails to hide|fail to hide"
    return does(moment, effect, verb, f"(“{effect['tactic']}”)")


@PHRASES.tell("ground_rolled")
def _ground_roll(moment: Moment, effect: Json) -> Clause:
    if not effect["success"]:
        return _past_watchers(moment, effect, "tries to go to ground|try to go to ground")
    pursuers = moment.named(effect["unseen_by"]) if effect["unseen_by"] else "pursuit"
    return does(moment, effect, "eludes|elude", pursuers, routine=True)


@PHRASES.tell("went_to_ground")
def _gone_to_ground(moment: Moment, effect: Json) -> Clause:
    return does(moment, effect, "goes|go", "to ground, beyond any search")


@PHRASES.tell("came_upon")
def _come_upon(moment: Moment, effect: Json) -> Clause | None:
    if effect["spotted_by"]:
        return does(moment, effect, "is|are", f"spotted by {moment.named(effect['spotted_by'])}")
    if effect["unseen_by"]:
        return does(moment, effect, "stays|stay", f"hidden from {moment.named(effect['unseen_by'])}", routine=True)
    return None


@PHRASES.tell("searched")
def _search(moment: Moment, effect: Json) -> Clause | None:
    """It names a place that the story would not: a hider's in another room, or a searcher's with no hero in it."""
    place = moment.place_of(effect["actor"])
    if found := effect["found"]:
        hideout, *others = {moment.place_of(id) for id in found}
        where = "" if others or hideout == place else at(hideout)
        return does(moment, effect, "searches, and finds|search, and find", joined(moment.named(found), where))
    found_a_body = any(each["by"] == effect["actor"] and each.get("body") for each in moment.effects("found"))
    if found_a_body or effect.get("found_a_way"):
        return None
    where = the(place) if at(place) and not moment.after.party(place) else ""
    searcher = moment.after.characters.get(effect["actor"])
    sees_one = searcher and any(moment.after.has_in_view(searcher, hero) for hero in moment.after.party(place))
    whom = "no one else" if sees_one and not moment.in_party(effect["actor"]) else "no one"
    return does(moment, effect, "searches|search", where, f", and finds {whom}|, and find {whom}", routine=True)


@PHRASES.tell("spotted")
def _sighting(moment: Moment, effect: Json) -> Clause | None:
    """A sighting is not told again if the clause for the roll, the search or the theft has told it."""
    hider, observer = effect["actor"], effect["by"]
    rolls, searches = moment.effects("hid", "sneaked", "ground_rolled", "came_upon"), moment.effects("searched")
    if any(roll["actor"] == hider and observer in roll["spotted_by"] for roll in rolls):
        return None
    if any(search["actor"] == observer and hider in search["found"] for search in searches):
        return None
    if any((theft["actor"], theft["target"]) == (hider, observer) for theft in moment.effects("theft_failed")):
        return None
    return Clause((moment.names[observer],), "spots|spot", moment.names[hider])


@PHRASES.tell("spotted_from_hiding")
def _seen_by_someone(moment: Moment, effect: Json) -> Clause | None:
    told_by_whom = any(hider == effect["actor"] for _, hider in moment.sightings())
    return None if told_by_whom else does(moment, effect, "is|are", "spotted")


@PHRASES.tell("unlocked")
def _unlock(moment: Moment, effect: Json) -> Clause:
    if effect["picked"]:
        return does(moment, effect, "picks|pick", _the_lock(effect))
    return does(
        moment,
        effect,
        "opens|open",
        _the_lock(effect),
        f" with {the_thing(effect['key'])}" if effect.get("key") else "",
    )


@PHRASES.tell("lock_held")
def _lock_holds(moment: Moment, effect: Json) -> Clause:
    return does(moment, effect, "fails to pick|fail to pick", _the_lock(effect))


def _the_lock(effect: Json) -> str:
    return f"the lock to {the(effect['to'])}" if effect.get("to") else "a lock"


@PHRASES.tell("peeked")
def _peek(moment: Moment, effect: Json) -> Clause:
    seen = moment.named(effect["saw"])
    if things := [the_thing(name) for name in effect.get("things", ())]:
        seen = f"{seen}, with {listed(things)}" if effect["saw"] else f"{listed(things)}, but no one"
    return Clause(
        (moment.names[effect["actor"]],), "peeks|peek", f"into {the(effect['to'])}", ", and sees |, and see ", seen
    )


@PHRASES.tell("disguised")
def _disguise(moment: Moment, effect: Json) -> Clause:
    return does(moment, effect, "dresses|dress", f"as {effect['guise']}")


@PHRASES.tell("unmasked")
def _unmasking(moment: Moment, effect: Json) -> Clause:
    disguise = f"{possessive(moment.names[effect['actor']])} disguise"
    return Clause((moment.names[effect["by"]],), "sees|see", f"through {disguise}")


@PHRASES.tell("fooled")
def _fooled(moment: Moment, effect: Json) -> Clause:
    return does(moment, effect, "takes|take", f"{moment.names[effect['target']]} for {effect['guise']}")


@PHRASES.tell("stealth_decayed")
def _decay(moment: Moment, effect: Json) -> Clause | None:
    return None if effect["hiding"] else does(moment, effect, "is|are", "no longer hidden")


@PHRASES.tell("alertness_changed")
def _alertness(moment: Moment, effect: Json) -> Clause | None:
    """The rise that every round brings is left to the ending."""
    if effect["was"] is None or moment.effects("phase_ended"):
        return None
    change = f"Alertness {'rises' if effect['now'] > effect['was'] else 'falls'} to {effect['now']}."
    return sentence(joined(closed(capital(effect.get("reason") or "")), change))
