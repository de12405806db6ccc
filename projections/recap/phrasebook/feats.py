"""Essence, and plain rolls and Challenges."""

from domain.values import Json, possessive
from projections.recap.clauses import Clause, joined, sentence
from projections.recap.moments import Moment
from projections.recap.phrasebook.phrase import Phrases, does

PHRASES = Phrases()
_ANIMA = {"dim": "", "glowing": "begins to glow", "burning": "flares, and burns", "bonfire": "flares into a bonfire"}


@PHRASES.tell("anima_changed")
def _flare(moment: Moment, effect: Json) -> Clause | None:
    levels = list(_ANIMA)
    if levels.index(effect["now"]) <= levels.index(effect["was"]):
        return None
    return sentence(f"{possessive(moment.names[effect['actor']])} anima {_ANIMA[effect['now']]}.")


@PHRASES.tell("charm_begun")
def _charm(moment: Moment, effect: Json) -> Clause:
    return does(moment, effect, "calls|call", f"on {effect['charm']}")


@PHRASES.tell("roll_made")
def _roll(moment: Moment, effect: Json) -> Clause:
    verb = "succeeds|succeed" if effect["success"] else "fails|fail"
    pool = f"at {effect['pool'].replace('_', ' ').title()}" if effect.get("pool") else ""
    return does(moment, effect, verb, joined(pool, _against(moment, effect)), ": a botch" * bool(effect.get("botch")))


@PHRASES.tell("challenged")
def _challenge(moment: Moment, effect: Json) -> Clause:
    what = joined(f"a Challenge of {effect['element'].capitalize()}", _against(moment, effect))
    return does(moment, effect, "makes|make", what, f": a {effect['grade'].capitalize()}")


def _against(moment: Moment, effect: Json) -> str:
    return f"against {moment.names[effect['target']]}" if effect.get("target") else ""
