"""Which effects are told. One that has no phrase gets its sentence in the log, so a new rule needs nothing."""

from collections.abc import Iterator
from itertools import groupby

from domain.encounter.playing.narration import sentences
from domain.rulebook.effect import read_effect
from domain.values import Json
from projections.recap.clauses import Clause, closed, sentence
from projections.recap.moments import Moment
from projections.recap.phrasebook import feats, fighting, guards, setting, stealth, things

# These effects are never told.
BOOKKEEPING = {
    *("adjusted", "approval_set", "dice_shown", "overridden", "encounter_ended", "unveiled", "stayed"),
    *("place_set", "place_removed", "linked", "unlinked", "plan_set", "map_imported"),
    *("place_renamed", "place_conditions_set", "stealth_lowered", "hiding_ended"),
    *("patrol_set", "cue_set", "cue_came_due", "cue_dismissed", "cue_removed", "could_not_watch", "put_on_guard"),
    *("turn_ended", "round_began", "phase_began", "phase_ended", "scene_began", "delayed", "aimed"),
    *("initiative_shifted", "hold_kept", "magnitude_lost", "ground_declared"),
    *("condition_ended", "ruled_condition_ended", "place_condition_ended", "full_defense_taken"),
    *("paid", "willpower_regained", "charm_ended", "rested", "alertness_unchanged", "stealth_worn_down"),
    *("budget_spent", "motes_regained", "static_met", "held_to_maximum", "secret_way_missed"),
    *("searched_again", "secret_way_not_found"),
    *("thing_set", "thing_removed", "left_behind", "no_longer_carried"),
    *("notes_set", "no_way_between", "stealth_capped", "disguise_capped", "sneak_priced", "secret_way_sought"),
    *("guards_react_set", "all_calm", "investigated"),
}

# Nor are events of these types, if they were stored without effects.
BOOKKEEPING_EVENTS = {
    *("character_adjusted", "approval_set", "rolls_disclosed", "conditions_set", "encounter_ended"),
    *("turn_ended", "round_advanced", "phase_advanced", "scene_started"),
}


PHRASES = setting.PHRASES | stealth.PHRASES | fighting.PHRASES | feats.PHRASES | guards.PHRASES | things.PHRASES


def clauses_of(moment: Moment) -> Iterator[tuple[Clause, Json | None]]:
    """Yields each clause with the effect that it tells, which an event that was stored without effects lacks."""
    if not moment.has_effects:
        if moment.told.type not in BOOKKEEPING_EVENTS:
            yield sentence(closed(moment.told.summary), apart=moment.told.type == "noted"), None
        return
    worth_telling = [effect for effect in moment.told.effects if effect["type"] not in BOOKKEEPING]
    for type, alike in groupby(worth_telling, lambda effect: effect["type"]):
        effects = list(alike)
        if phrase := PHRASES.get(type):
            yield from ((clause, effect) for effect in effects if (clause := phrase(moment, effect)))
        else:
            yield from ((sentence(text), effects[0]) for text in sentences(map(read_effect, effects), moment.names))
