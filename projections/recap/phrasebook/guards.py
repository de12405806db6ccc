"""What is heard and found, and what the guards do about it."""

from domain.values import Json
from projections.recap.clauses import Clause, at, joined, sentence, the, the_thing
from projections.recap.moments import Moment
from projections.recap.phrasebook.phrase import Phrases, does

PHRASES = Phrases()

_SOUNDS = {"noise": "There is a noise", "fight": "There is a sound of fighting", "alarm": "An alarm goes up"}
_MAKING_A_SOUND = ("noise_made", "noise_happened", "fight_grew_loud", "attacked", "challenged", "alarm_raised")
_MOODS = {
    "calm": ("relaxes|relax", ""),
    "suspicious": ("looks|look", "suspicious"),
    "alarmed": ("is|are", "alarmed"),
}


@PHRASES.tell("noise_made")
def _noise(moment: Moment, effect: Json) -> Clause:
    return does(moment, effect, "makes|make", joined("a noise", at(effect.get("at") or "")))


@PHRASES.tell("noise_happened")
def _noise_from_nowhere(moment: Moment, effect: Json) -> Clause:
    return sentence(joined(_SOUNDS["noise"], at(effect["at"])) + ".")


@PHRASES.tell("heard")
def _heard(moment: Moment, effect: Json) -> Clause | None:
    """A sound is not told if the same event tells what made it. Alertness at its limit makes none."""
    if any(each["type"] != "alarm_raised" or each.get("actor") for each in moment.effects(*_MAKING_A_SOUND)):
        return None
    return sentence(joined(_SOUNDS[effect["what"]], at(effect.get("place") or "") or "somewhere") + ".")


@PHRASES.tell("errand_began")
def _errand(moment: Moment, effect: Json) -> Clause | None:
    """One who stays where he is, to search or to face an intruder, has been told of already."""
    to, why = effect["to"], effect["why"]
    there = moment.place_of(effect["actor"]) == to
    if why in ("noise", "fight"):
        sound = joined("something" if why == "noise" else "fighting", at(to))
        looking = ", and looks around|, and look around" if there else ", and goes to look|, and go to look"
        return does(moment, effect, "hears|hear", sound, looking)
    if why == "sent":
        return does(moment, effect, "is|are", f"sent to search {the(to)}")
    if there:
        return None
    return does(moment, effect, "makes|make", f"for {the(to)}", ", where the alarm was raised" * (why == "alarm"))


@PHRASES.tell("kept_in_sight")
def _watching(moment: Moment, effect: Json) -> Clause:
    """It is made a whole sentence, so that a repeat does not add "twice" to something that simply goes on."""
    whom = moment.names[effect["target"]] if "target" in effect else "the intruder"
    return sentence(does(moment, effect, "keeps|keep", f"{whom} in sight").spelt(), routine=True)


@PHRASES.tell("errand_ended")
def _giving_up(moment: Moment, effect: Json) -> Clause:
    return does(moment, effect, "gives|give", "up looking")


@PHRASES.tell("mood_changed")
def _mood(moment: Moment, effect: Json) -> Clause | None:
    """A change of mood is told only to a reader who is not told its cause."""
    causes = moment.effects("errand_began", "errand_ended", "stood_down", "alarm_raised", "alarm_passed_on")
    sights = moment.effects("spotted", "seen_in_the_open", "found")
    if effect["actor"] in (*(cause.get("actor") for cause in causes), *(sight["by"] for sight in sights)):
        return None
    return does(moment, effect, *_MOODS[effect["mood"]])


@PHRASES.tell("alarm_raised")
def _alarm(moment: Moment, effect: Json) -> Clause:
    if effect.get("actor"):
        return does(moment, effect, "raises|raise", "the alarm")
    return sentence("Alertness reaches its limit, and the alarm goes up everywhere.")


@PHRASES.tell("alarm_passed_on")
def _word_of_mouth(moment: Moment, effect: Json) -> Clause:
    return does(moment, effect, "hears|hear", f"of the alarm from {moment.names[effect['by']]}")


@PHRASES.tell("stood_down")
def _standing_down(moment: Moment, effect: Json) -> Clause:
    return does(moment, effect, "stands|stand", "down")


@PHRASES.tell("seen_in_the_open")
def _seen(moment: Moment, effect: Json) -> Clause:
    return Clause((moment.names[effect["by"]],), "sees|see", moment.names[effect["actor"]])


@PHRASES.tell("found")
def _find(moment: Moment, effect: Json) -> Clause | None:
    """One who was in the fight saw his ally fall, so that is no discovery to tell."""
    finder, was = (moment.names[effect["by"]],), moment.before.characters.get(effect["by"])
    if body := effect.get("body"):
        if was and moment.before.fighting(was):
            return None
        return Clause(finder, "finds|find", joined(moment.names[body], "down", at(effect.get("place") or "")))
    thing = effect.get("thing")
    return Clause(finder, "sees|see", f"that {the_thing(thing)} has gone" if thing else "something amiss")
