"""Blows, holds and ambushes."""

from domain.encounter.playing.narration import sentences
from domain.rulebook.effect import read_effect
from domain.values import Json
from projections.recap.clauses import Clause, sentence
from projections.recap.moments import Moment, some_of
from projections.recap.phrasebook.phrase import Phrases, does

PHRASES = Phrases()
_TO_GET_AWAY = 10  # Withdrawing from a fight takes this many successes.


@PHRASES.tell("attacked")
def _attack(moment: Moment, effect: Json) -> Clause | None:
    if moment.effects("gambit_rolled") or (moment.effects("clashed") and not effect["hit"]):
        return None
    target, missed = moment.names[effect["target"]], "" if effect["hit"] else ", but misses|, but miss"
    if effect["unexpected"] == "ambush":
        return does(moment, effect, "ambushes|ambush", target, missed)
    if effect["unexpected"]:
        return does(moment, effect, "takes|take", f"{target} by surprise", missed)
    if effect["hit"] and effect["kind"] == "decisive":
        return does(moment, effect, "lands|land", f"a decisive blow on {target}")
    plain = not moment.effects("described", "crashed", "incapacitated", "clashed", "size_lost")
    return does(moment, effect, "hits|hit" if effect["hit"] else "misses|miss", target, routine=plain)


@PHRASES.tell("gambit_rolled")
def _gambit(moment: Moment, effect: Json) -> Clause:
    verb = "pulls off|pull off" if effect["success"] else "fails at|fail at"
    return does(moment, effect, verb, f"a gambit against {moment.names[effect['target']]} ({effect['name']})")


@PHRASES.tell("wounded")
def _wound(moment: Moment, effect: Json) -> Clause | None:
    if any(fallen["actor"] == effect["actor"] for fallen in moment.effects("incapacitated")):
        return None
    return does(moment, effect, "is|are", "wounded") if effect["levels"] else None


@PHRASES.tell("size_lost")
def _losses(moment: Moment, effect: Json) -> Clause | None:
    return does(moment, effect, "takes|take", "heavy losses") if effect["now"] else None


@PHRASES.tell("crashed")
def _crash(moment: Moment, effect: Json) -> Clause | None:
    """A Crash that only comes of fleeing or rejoining the fight is not told, as no blow caused it."""
    if moment.effects("left_ground", "withdrew", "disengaged"):
        return None
    return does(moment, effect, "is|are", "left reeling")


@PHRASES.tell("incapacitated")
def _fall(moment: Moment, effect: Json) -> Clause | None:
    if any(check["actor"] == effect["actor"] and not check["holds"] for check in moment.effects("rout_checked")):
        return None
    return does(moment, effect, "is|are", "down")


@PHRASES.tell("knocked_out")
def _knock_out(moment: Moment, effect: Json) -> Clause:
    return does(moment, effect, "is|are", "knocked out")


@PHRASES.tell("surrendered")
def _surrender(moment: Moment, effect: Json) -> Clause:
    return does(moment, effect, "surrenders|surrender")


@PHRASES.tell("unharmed")
def _no_wound(moment: Moment, effect: Json) -> Clause:
    return does(moment, effect, "is|are", "unhurt")


@PHRASES.tell("rout_checked")
def _rout(moment: Moment, effect: Json) -> Clause | None:
    return None if effect["holds"] else does(moment, effect, "is|are", "routed")


@PHRASES.tell("withdrew")
def _withdrawal(moment: Moment, effect: Json) -> Clause:
    if effect["successes"] >= _TO_GET_AWAY:
        return does(moment, effect, "gets|get", "away from the fight")
    return does(moment, effect, "tries|try", "to flee", ", but is not yet clear|, but are not yet clear", routine=True)


@PHRASES.tell("hold_tried")
def _hold(moment: Moment, effect: Json) -> Clause:
    verb = "holds|hold" if effect["rounds_left"] else "fails to hold|fail to hold"
    return does(moment, effect, verb, f"{moment.names[effect['hostage']]} at bay")


@PHRASES.tell("hostage_cooperated")
def _cooperation(moment: Moment, effect: Json) -> Clause:
    return sentence(Clause((moment.names[effect["hostage"]],), "cooperates|cooperate").spelt(), routine=True)


@PHRASES.tell("hold_ended")
def _end_of_hold(moment: Moment, effect: Json) -> Clause | None:
    """It is not told if an attack or the end of the fight is what ended the hold."""
    said = sentences([read_effect(effect)], moment.names)
    return None if moment.effects("attacked", "fight_ended", "encounter_ended") else sentence(" ".join(said))


@PHRASES.tell("hostage_struggled")
def _struggle(moment: Moment, effect: Json) -> Clause:
    return Clause((moment.names[effect["hostage"]],), "struggles|struggle")


@PHRASES.tell("showdown_rolled")
def _showdown(moment: Moment, effect: Json) -> Clause:
    return sentence(f"It comes to a showdown between {moment.named([effect['actor'], effect['hostage']])}.")


@PHRASES.tell("ambush_sprung")
def _ambush(moment: Moment, effect: Json) -> Clause:
    scene = moment.before
    near = scene.enemies_of(scene.characters[effect["actor"]])
    whom = some_of([foe.name for foe in near if not foe.out_of_action] or ["an unseen foe"])
    if effect["budget"]:
        return does(moment, effect, "springs|spring", f"an ambush on {whom}")
    return does(moment, effect, "tries|try", f"to ambush {whom}", ", but fails|, but fail")


@PHRASES.tell("purchased")
def _purchase(moment: Moment, effect: Json) -> Clause | None:
    return None if effect.get("element") else sentence("The party seizes the initiative.")


@PHRASES.tell("combat_started")
def _combat(moment: Moment, effect: Json) -> Clause:
    return sentence("A fight breaks out.")


@PHRASES.tell("battle_joined")
def _battle(moment: Moment, effect: Json) -> Clause:
    """It names the sides only of a fight in one place, as a clause is told under one."""
    joining = [each["actor"] for each in moment.effects("initiative_changed") if each["was"] is None]
    heroes, foes = [id for id in joining if moment.in_party(id)], [id for id in joining if not moment.in_party(id)]
    if not foes or len({moment.place_of(id) for id in heroes}) != 1:
        return sentence("Battle is joined.")
    return Clause(tuple(moment.names[id] for id in heroes), "joins|join", f"battle against {moment.named(foes)}")


@PHRASES.tell("initiative_changed")
def _latecomer(moment: Moment, effect: Json) -> Clause | None:
    late = moment.told.type == "battle_joined" and moment.before.round and effect["was"] is None
    return does(moment, effect, "joins|join", "the fight") if late else None
