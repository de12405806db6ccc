"""The recap, read as a player or the storyteller would read it."""

from pathlib import Path
from random import Random

import pytest
from markdown_it import MarkdownIt

from domain.campaign.aggregate import Listing
from domain.encounter.aggregate import evolve
from domain.encounter.log.events import PUBLISHED
from domain.rulebook.effect import EFFECTS
from projections.history.chronicle import markdown, plain
from projections.recap import phrases
from projections.recap.story import Story, as_markdown
from services.files import archive
from services.files.scenarios import rehearse, scenarios
from tests.support.casts import GUARD, KIRA, WARDEN, fight, finish_round, gate, hide_from_all, under_stealth, vault
from tests.support.table import NOON, Table, audience, seat
from tests.support.twins import Twins

V1 = Path(__file__).parents[2] / "golden" / "v1"


def recap_of(play, table=True, name="Test"):
    story, play = Story(audience(table)), list(play)
    for take, until in story.readings(len(play)):
        for record, after in play[:until]:
            take(record, after)
    return story.recap(Listing(name, NOON))


def sections(game, table=True):
    recap = recap_of(zip(game.records, game.versions, strict=True), table)
    return {section["heading"]: " ".join(section["paragraphs"]) for section in recap["sections"]}


def lead(game, table=True):
    return recap_of(zip(game.records, game.versions, strict=True), table)["lead"]


def told(game, table=True):
    return " ".join(sections(game, table).values())


def manor():
    table = Table("exalted3")
    table.play("link", between=["lane", "garden"])
    table.play("link", between=["garden", "roof"])
    table.add("Kira", "party", "lane", **KIRA)
    table.add("Bram", "party", "lane", **KIRA)
    table.add("Guard", place="garden", **GUARD)
    table.add("Lurker", place="cellar", secret=True, **GUARD)
    table.play("hide", ["kira", "bram"], kira_stealth=4, bram_stealth=4)
    return table


def test_a_night_is_told_scene_by_scene():
    table = manor()
    table.play("sneak", "kira", to="garden", text="Over the wall", kira_stealth=2, guard_awareness=1)
    table.play("sneak", "bram", to="garden", bram_stealth=1, guard_awareness=3)
    table.play("sneak", "kira", to="roof", kira_stealth=7, guard_awareness=0)
    table.play("end_encounter")
    assert sections(table) == {
        "The way taken": "Kira goes from the lane, by way of the garden, to the roof."
        " Bram goes from the lane to the garden.",
        "The lane": "Kira and Bram begin in the lane. Kira and Bram hide.",
        "The garden": "Kira: “Over the wall.” Kira sneaks to the garden, unseen by Guard."
        " Bram sneaks to the garden, but is spotted by Guard.",
        "The roof": "Kira sneaks to the roof, unseen by Guard.",
        "Tense moments": "Kira gets past Guard on the way to the garden, with only 2 successes.",
        "Who saw whom": "Guard spots Bram in the garden. Kira is never caught out, as far as the party knows.",
        "How it ended": "Kira is hidden on the roof. Bram is in the garden, in the open.",
    }


@pytest.mark.parametrize(
    ("harm", "logged"),
    [
        ({"type": "add_condition", "label": "Poisoned"}, "Kira gains the condition Poisoned."),
        ({"type": "adjust", "add": {"damage": 2}}, "Kira loses 2 health levels to a trap."),
    ],
)
def test_what_a_trap_does_is_one_sentence_in_the_log_and_is_retold(harm, logged):
    table = manor()
    table.play("set_cue", name="Needle", when={"enters": "garden"}, command=harm)
    table.play("sneak", "kira", to="garden", kira_stealth=9, guard_awareness=0)
    table.play("play_cue", name="Needle")
    assert table.history(table=True)[-1]["summary"] == logged
    assert logged in sections(table)["The garden"]


def test_a_split_party_that_doubles_back_can_be_followed():
    table = manor()
    table.play("remove_character", "guard")
    for place in ("garden", "roof", "garden"):
        table.play("sneak", "kira", to=place, kira_stealth=4)
    table.play("reveal", "bram")
    table.play("add_character", name="Night guards", place="garden", rolls={"night-guards.awareness": {"total": 0}})
    story = sections(table)
    assert story["The way taken"] == "Kira goes from the lane, by way of the garden and the roof, to the garden."
    assert story["The garden again"] == (
        "Kira sneaks to the garden. Meanwhile, in the lane: Bram steps into view."
        " Night guards appear in the garden. Kira stays hidden from Night guards."
    )


def test_the_storytellers_closest_calls_have_the_odds_that_the_preview_gave():
    table = manor()
    chance = table.preview("sneak", "kira", to="garden")["chance"]
    table.play("sneak", "bram", to="garden", bram_stealth=4, guard_awareness=0)
    table.play("sneak", "kira", to="garden", kira_stealth=[10, 10, 7, 1, 1, 1, 1, 1], guard_awareness=4)
    calls = sections(table, table=False)["The closest calls"]
    assert calls.startswith(
        "Kira gets past Guard on the way to the garden, with nothing to spare."
        f" The chance of going unseen was {chance:.0%}. Bram gets past Guard"
    )
    assert "%" not in told(table)
    assert "Tense moments" not in sections(table), "Only the guard's hidden dice made it close."


def test_a_group_is_plural_in_a_close_call_and_in_the_ending():
    table = vault(party=("The twins",))
    table.add("Night guards", **WARDEN)
    table.play("set_thing", name="Ledger", carrier="the-twins", goal=True)
    table.play("hide", "the-twins", tactic="shadows", rolls={"the-twins.earth": {"total": 10}})
    table.play("search", "night-guards", rolls={"night-guards.air": {"total": 9}})
    assert sections(table)["Tense moments"] == "Night guards search, right where The twins are hiding."
    assert "Night guards search, and are 1 point short" in sections(table, table=False)["The closest calls"]
    assert "The twins have the Ledger." in lead(table)[-1]

    table = manor()
    table.play("add_character", name="The twins", side="party", place="lane", traits=KIRA)
    table.play("hide", "the-twins", rolls={"the-twins.stealth": {"total": 4}})
    table.play("sneak", "the-twins", to="garden", rolls={"the-twins.stealth": {"total": 2}}, guard_awareness=1)
    for calls in (sections(table)["Tense moments"], sections(table, table=False)["The closest calls"]):
        assert calls.startswith("The twins get past Guard")


def test_a_search_that_only_just_missed_is_a_close_call():
    table = under_stealth(vault(), kira=10)
    table.play("search", "warden", warden_air=[3, 4])
    assert sections(table)["Tense moments"] == "Warden searches, right where Kira is hiding."
    # 2d6+2 falls short of 10 in 21 rolls out of 36.
    assert sections(table, table=False)["The closest calls"] == (
        "Warden searches, and is 1 point short of finding Kira. The chance of going unseen was 58%."
    )
    table.undo()
    table.play("search", "warden", warden_air=9)
    assert "%" not in told(table, table=False), "A typed total hides the +2, so the odds cannot be known."


def test_a_patrol_that_walks_past_is_a_close_call():
    table = manor()
    table.play("set_patrol", ["guard"], route=["garden", "lane"])
    table.play("pass_time", guard_awareness=3)
    assert "Time passes. Guard comes to the lane. Kira and Bram stay hidden from Guard." in told(table)
    assert sections(table)["Tense moments"].startswith("Kira stays hidden from Guard in the lane.")
    assert sections(table, table=False)["The closest calls"].startswith(
        "Kira stays hidden from Guard in the lane, with nothing to spare. The chance of going unseen was 86%."
    )

    heist = under_stealth(vault(), kira=10)
    heist.set("warden", place="yard")
    heist.play("set_patrol", ["warden"], route=["yard", "main"])
    heist.play("pass_time", warden_air=8)
    assert (
        sections(heist, table=False)["The closest calls"] == "Warden searches, and is 2 points short of finding Kira."
    )


def test_what_the_table_did_not_see_is_the_storytellers_alone_and_is_marked():
    table = manor()
    table.play("note", text="The ledger is a fake", secret=True)
    assert "Unknown to the table: Guard is in the garden. Lurker is in the cellar." in told(table, table=False)
    assert "Unknown to the table: The ledger is a fake." in told(table, table=False)
    assert [word for word in ("Guard", "Lurker", "cellar", "ledger", "Unknown") if word in told(table)] == []


def test_bookkeeping_and_what_was_undone_are_left_out():
    table = manor()
    expected = told(table)
    table.set("kira", guile=5)
    table.play("set_approval", approval=True)
    table.play("set_place", name="lane", x=5, y=5)
    table.play("set_conditions", place="lane", conditions=[{"label": "Fog", "purpose": "stealth", "amount": 1}])
    table.play("sneak", "bram", to="garden", text="A mistake", bram_stealth=1, guard_awareness=3)
    with_the_mistake = told(table)
    table.undo()
    assert told(table) == expected != with_the_mistake
    table.redo()
    assert told(table) == with_the_mistake


@pytest.mark.parametrize("for_table", [True, False])
def test_an_amended_night_is_told_as_if_it_had_been_played_so(for_table):
    tables = manor(), manor()
    for table, rolled in zip(tables, (0, 6), strict=True):
        slip = table.play("sneak", "bram", to="garden", bram_stealth=rolled, guard_awareness=3)
        table.play("note", text="A bell rings")
    wrong, right = tables
    wrong.amend(slip["version"], wrong.command("sneak", "bram", to="garden", bram_stealth=6, guard_awareness=3))
    assert sections(wrong, for_table) == sections(right, for_table)


def test_undoing_the_first_deed_moves_the_opening():
    table = gate()
    hide_from_all(table, "kira")
    table.undo()
    table.add("Bram", "party", **KIRA)
    hide_from_all(table, "bram")
    assert sections(table)["How it began"] == (
        "Kira and Bram are on the scene. Guard is there too. Bram hides, unseen by Guard."
    )


def test_what_was_tried_in_a_draft_is_not_told():
    table = manor()
    table.play("note", text="A rehearsal")
    table.publish()
    assert sections(table) == {"Where we left off": "Kira and Bram are hidden in the lane."}


def test_a_fight_is_one_scene_and_its_routine_is_counted():
    table = fight()
    for _ in range(2):
        table.play("attack", "kira", target="guard", kira_attack=0)
        finish_round(table)
    table.play("attack", "kira", target="guard", kind="decisive", kira_attack=9, kira_damage=8)
    table.play("end_combat")
    table.play("note", text="Is he breathing?", by=seat("kira"))
    assert sections(table)["The fight"] == (
        "Kira joins battle against Guard. Kira misses Guard twice. Kira lands a decisive blow on Guard. Guard is down."
        " The fight is over."
    )
    assert sections(table)["Where we left off"].endswith("Guard is down.")


def test_a_flare_is_told_and_its_cost_is_not():
    table = gate()
    table.set("kira", peripheral_motes=30, excellencies=["all"], dice_cap=10, pools={"larceny": 7})
    flare = {"total": 6, "excellency": 10, "pay_from": "peripheral"}
    table.play("roll", "kira", pool="larceny", difficulty=3, text="Picks the lock", rolls={"kira.roll": flare})
    assert sections(table)["How it began"].endswith(
        "Kira: “Picks the lock.” Kira's anima flares, and burns. Kira pulls it off."
    )
    assert "mote" not in told(table)


def test_a_gambit_a_clash_and_a_battle_groups_end_are_each_told_once():
    table = fight(kira=15, bram=9, guard=9, mob=3)
    table.set("mob", full_size=1)
    table.play("gambit", "kira", target="guard", name="disarm", kira_attack=9, kira_gambit=5, end_turn=True)
    table.play("attack", "bram", target="guard", clash={}, bram_attack=1, guard_attack=5, guard_damage=1)
    finish_round(table)
    table.play("attack", "kira", target="mob", override="Out of turn", kira_attack=9, kira_damage=20)
    assert sections(table)["The fight"] == (
        "Kira and Bram join battle against Guard and Mob. Kira pulls off a gambit against Guard (disarm)."
        " Bram and Guard clash, and Guard wins. Guard hits Bram. Kira hits Mob. Mob is down."
    )


def test_an_effect_with_no_phrase_is_told_by_its_sentence_in_the_log(monkeypatch):
    table = gate()
    event = hide_from_all(table, "kira")
    monkeypatch.setitem(phrases.PHRASES, "hid", None)
    monkeypatch.setattr(EFFECTS["hid"], "wording", lambda _: "{actor} melts away.")
    assert "Kira melts away." in told(table)
    assert event["summary"] not in told(table)


def test_every_effect_that_the_recap_names_exists():
    assert (phrases.BOOKKEEPING | phrases.PHRASES.keys()) - EFFECTS.keys() == set()


@pytest.mark.parametrize(
    ("ruleset", "said", "left_out"),
    [
        ("exalted3", "Kira holds Steward at bay for 4 rounds.", "turn ends"),
        ("selnalora", "Moth: Drops the portcullis on the hound.", "phase"),
    ],
)
def test_events_stored_without_effects_are_told_by_their_summaries(ruleset, said, left_out):
    with (V1 / f"{ruleset}.jsonl").open("rb") as file:
        play = [(line.record, line.after) for line in archive.read(file)]
    tables, storytellers = (as_markdown(recap_of(play, table)) for table in (True, False))
    assert said in tables
    assert left_out not in tables
    assert "## The way taken" in tables
    assert ("%" in tables, "%" in storytellers) == (False, True)


@pytest.mark.parametrize("scenario", scenarios(), ids=lambda scenario: scenario.ruleset)
def test_the_demo_reads_as_whole_sentences(scenario):
    play = []
    for record in rehearse(scenario):
        if record.event.type != PUBLISHED:
            play.append((record, evolve(play[-1][1] if play else None, record)))
            continue
        for table in (True, False):
            recap = recap_of(play, table)
            for texts in (recap["lead"], *(section["paragraphs"] for section in recap["sections"])):
                for text in texts:
                    assert text.lstrip("(")[0].isupper(), text
                    assert text.rstrip(")")[-1] in ".”!?", text
                    assert not any(scrap in text for scrap in ("None", "|", "  ", " .", "_")), text
        play = []


@pytest.mark.parametrize("ruleset", ["exalted3", "selnalora"])
@pytest.mark.parametrize("seed", range(2))
def test_twins_that_differ_only_in_secrets_have_the_same_recap(ruleset, seed):
    twins = Twins(ruleset, seed)
    for _ in range(120):
        twins.step()
    plain, haunted = (zip(table.records, table.versions, strict=True) for table in twins.tables)
    assert recap_of(plain) == recap_of(haunted)
    assert told(twins.plain, table=False) != told(twins.haunted, table=False)


def test_any_text_stays_text_in_markdown():
    reader, rng = MarkdownIt("commonmark").enable(["table", "strikethrough"]), Random(0)
    scraps = [
        *"\\`*_[]()<>#|~&!$@-+=.:\n\t a1\x1b",
        "    ",
        "2024",
        "&amp;",
        "<b>",
        "http://x.y",
        "---",
        "```",
        "\u202e",
    ]
    for _ in range(2000):
        text = "".join(rng.choices(scraps, k=rng.randint(1, 6))) + "z"
        blocks = reader.parse(markdown(text))
        assert [block.type for block in blocks] == ["paragraph_open", "inline", "paragraph_close"], text
        assert [(part.type, part.content) for part in blocks[1].children] == [("text", plain(text).strip())]


def test_a_close_call_names_all_the_watchers_whose_searches_added_up():
    game = vault(search="wears_down")
    game.set("warden", watchful=True)
    game.add("Clerk", watchful=True, air="1d4")
    game.play("hide", "kira", tactic="crates", kira_earth=9, warden_air=5, clerk_air=3)
    assert "Kira gets past Warden and Clerk, with nothing to spare." in told(game, table=False)


def test_a_fight_is_named_for_where_its_first_blow_falls():
    table = Table("exalted3")
    table.play("link", between=["kitchen", "garden"])
    table.add("Kira", "party", "kitchen", **KIRA)
    table.add("Bram", "party", "garden", **KIRA)
    table.add("Guard", place="garden", **GUARD)
    table.play("join_battle", ["kira", "bram", "guard"], kira_join_battle=1, bram_join_battle=9, guard_join_battle=0)
    table.play("attack", "bram", target="guard", bram_attack=8, bram_damage=1)
    assert [heading for heading in sections(table) if "fight" in heading] == ["The fight in the garden"]
