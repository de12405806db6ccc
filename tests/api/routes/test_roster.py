import csv
from pathlib import Path

import pytest

from domain.errors import Malformed
from domain.games.registry import GAMES
from domain.rulebook.scene import CharacterSheet
from services.files import roster_columns, roster_csv

ROSTERS = Path(__file__).parents[3] / "examples" / "rosters"
CLEAN = (ROSTERS / "exalted3.csv").read_text(encoding="utf-8")
SEMICOLONS = CLEAN.replace(",", ";").replace('"Garrotte; silk"', "Garrotte, silk")


def read(text, ruleset="exalted3"):
    return roster_csv.read(GAMES[ruleset], text if isinstance(text, bytes) else text.encode())


def test_cells_become_traits_and_an_empty_one_is_a_missing_trait():
    reading = read(CLEAN)
    _, bram, zoe, guard, steward, assassin = reading.sheets
    assert (bram.traits["health"], zoe.name, guard.traits["on_guard"], reading.warnings) == (
        [0, 1, 1, 1, 2, 2, 2, 4],
        "Zoë",
        False,
        [],
    )
    assert assassin.traits["attacks"] == [{"name": "Garrotte, silk", "withering": 10, "decisive": 8, "damage": 10}]
    assert not {"stealth_pool", "attacks", "on_guard"} & steward.traits.keys()


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode("utf-8-sig"),
        f"```csv\n{CLEAN}```\n".replace("party,9", "party,\uff19"),
        CLEAN.replace("\n", "\r\n").encode("cp1252"),
        CLEAN.replace("\n", "\r"),
        SEMICOLONS,
        "sep=;\n" + SEMICOLONS,
        SEMICOLONS.replace(";", "\t").encode("utf-16"),
        "The party, and its foes,,,\n,,,\n" + CLEAN.replace("\nGuard", "\n,,,\n\nGuard") + ",,,\n",
        CLEAN.replace(
            "name,side,stealth_pool,awareness_pool,join_battle_pool", " NAME ,Side,Stealth,Awareness Pool,join-battle"
        ),
        CLEAN.replace("\n", ",,\n")
        .replace("party", "Party")
        .replace("Kira,Party,9", "Kira,Party, 9.0 ")
        .replace("yes", "TRUE"),
        CLEAN.replace("0/1/1/1/2/2/2/4", "-0 / -1/-1/-1/-2/-2/-2/-4"),
        CLEAN.replace("ë", "e\u0308").replace("Kira,party", "Kira,party."),
    ],
    ids=range(12),
)
def test_a_file_as_a_spreadsheet_saves_it_reads_like_a_clean_one(saved):
    assert read(saved) == read(CLEAN)


@pytest.mark.parametrize("name", ["Zoë", "Müller", "Éowyn d\u2019Arc", "Søren", "Ñ"])
@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
def test_a_short_file_keeps_its_accents(name, encoding):
    for ending in ("", "\n", "\r\n"):
        assert read(f"name,stealth\n{name},3{ending}".encode(encoding)).sheets[0].name == name


@pytest.mark.parametrize("name", ["Guard №2", "Иван", "夜", "Ã©", "½ Orc", "Kira 🗡", "Σοφία"])
def test_valid_utf8_always_reads_as_utf8(name):
    assert read(f"name,stealth\n{name},3\n").sheets[0].name == name


@pytest.mark.parametrize(
    "track",
    [
        "-0/-1x2/-2x2/-4/Incap",
        "\u22120, \u22121 \u00d7 2, \u22122 \u00d7 2, \u22124, Incapacitated",
        "0 1 1 2 2 4",
        "-0x1/-1X2/-2*2/-4x1/INC.",
        "-0 / 2x-1 / 2x-2 / -4 / I",
    ],
)
def test_a_health_track_reads_as_a_character_sheet_prints_it_in_a_cell_or_a_form(track):
    typed = roster_columns.read_traits(GAMES["exalted3"], {"health": track})
    assert read(f'name,health\nKira,"{track}"').sheets[0].traits == typed == {"health": [0, 1, 1, 2, 2, 4]}


@pytest.mark.parametrize(
    "date",
    [
        *("1/2/2004", "01/02/04", "1/2/04", "04/01/02", "2004-01-02", "2004-01-02 00:00:00", "02.01.2004"),
        *("2-Jan", "01. Feb", "Jan-04", "Jan 2, 2004", "1月2日", "37988"),
    ],
)
def test_a_health_track_that_a_spreadsheet_made_a_date_of_is_called_one(date):
    with pytest.raises(Malformed, match=r"row 2, column `health`.* a date"):
        read(f'name,health\nKira,"{date}"')


@pytest.mark.parametrize("track", [[4], [1, 2], [1, 2, 4]])
def test_a_short_health_track_is_exported_so_that_no_spreadsheet_takes_it_for_a_date(track):
    file = roster_csv.write(GAMES["exalted3"], [CharacterSheet("Rat", "foes", {"health": track})])
    assert b"/Incap," in file
    assert read(file).sheets[0].traits == {"health": track}


def test_a_form_has_the_server_read_its_traits(owner):
    path = "/rulesets/exalted3/traits"
    assert owner.post(path, {"health": "-0/-1x2/Incap", "soak": " "}) == {"health": [0, 1, 1], "soak": None}
    for wrong in ({"health": "0/Incap/1"}, {"health": "0/9000"}, {"health": 3}, {"luck": "3"}):
        assert owner.refused("POST", path, wrong) == (422, "invalid_request")


KNIFE, BOW = {"name": "Knife", "withering": 9, "damage": 8}, {"name": "Bow", "decisive": 7, "damage": 10}
EVERY_PART = ",".join(
    f"attack {n} {part}" for n in (1, 2) for part in ("name", "withering", "decisive", "damage", "overwhelming")
)


@pytest.mark.parametrize(
    ("columns", "cells", "attacks"),
    [
        ("attack 1 name,attack 1 damage", "Knife,12", [KNIFE | {"damage": 12}, BOW]),
        ("attack 1 name,attack 1 damage", "Bow,12", [KNIFE, BOW | {"damage": 12}]),
        ("attack 1 name,attack 1 damage", "Whip,5", [KNIFE, BOW, {"name": "Whip", "damage": 5}]),
        ("attack 1 name,attack 1 damage", "Knife,", [{"name": "Knife", "withering": 9}, BOW]),
        ("attack 2 damage,attack 3 damage", "12,", [KNIFE, BOW | {"damage": 12}]),
        ("attack 2 name", "", [KNIFE]),
        (EVERY_PART, "Bow,,7,10,,Dirk,9,,8,", [BOW, KNIFE | {"name": "Dirk"}]),
        (EVERY_PART, "Bow,,7,10", [BOW]),
        (EVERY_PART, "", None),
    ],
)
def test_a_row_changes_only_the_attacks_and_parts_that_it_has_columns_for(columns, cells, attacks):
    kira = CharacterSheet("Kira", "party", {"soak": 3, "attacks": [KNIFE, BOW]})
    (sheet,) = roster_csv.read(GAMES["exalted3"], f"name,{columns}\nKira,{cells}".encode(), [kira]).sheets
    assert (sheet.side, sheet.traits["soak"], sheet.traits.get("attacks")) == ("party", 3, attacks)


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("Title\nname,stealth\nKira,eight", "row 3, column `stealth_pool`"),
        ("name,stealth\nKira,null", "row 2, column `stealth_pool`"),
        ("name,stealth\nKira,1.500", "row 2, column `stealth_pool`"),
        ("name,stealth\nKira,-1", "row 2, column `stealth_pool`"),
        ("name,health\nKira,1/2/2004", "row 2, column `health`"),
        ("name,health\nKira,1x0/2x1", "row 2, column `health`"),
        ("name,attack 1 name,attack 2 name\nKira,Bow,bow", "its own name"),
        (b"name,soak\n\x81\x8d,3", "CSV UTF-8"),
        ("name,mindless\nKira,maybe", "row 2, column `mindless`"),
        ("name,attack 2 name,attack 2 damage\nKira,,4", "row 2, column `attack 2 name`"),
        ("name,stealth\n,4", "row 2, column `name`"),
        ("name,stealth\nKira,4\nKIRA,5", "row 2 has the same name"),
        ("name,stealth\nKira,4,5", "row 2, column `C`"),
        ('name,stealth\n"Kira,4\nBram,5', "Row 2 is not valid CSV"),
        ("name,stealth,Stealth Pool\nKira,4,5", "columns B and C"),
        ("", "the file is empty"),
        ("Kira,4", "no row has a `name` column"),
        (b"PK\x03\x04\x14\x00\x06\x00\x08\x00", "save or download it as CSV"),
    ],
)
def test_what_cannot_be_read_refuses_the_file_and_says_where(text, says):
    with pytest.raises(Malformed) as caught:
        read(text)
    assert says in caught.value.detail


def test_an_unknown_column_is_a_warning_and_another_games_file_is_refused():
    assert read("name,side,Caste,stealth\nKira,party,Night,8").warnings == [
        "Column `Caste` is not a trait in Exalted, and was ignored."
    ]
    assert read("name,side,Willpower,stealth\nKira,party,5,8").warnings[0].endswith("mean `permanent_willpower`?")
    with pytest.raises(Malformed, match="Exalted"):
        read((ROSTERS / "selnalora.csv").read_bytes())


def test_a_row_of_totals_and_a_column_with_no_header_are_left_out_with_a_warning():
    reading = read(",name,side,soak\n1,Kira,party,3\n,Total,,3")
    assert [sheet.name for sheet in reading.sheets] == ["Kira"]
    assert [warning.split()[:2] for warning in reading.warnings] == [["Row", "3"], ["Column", "A"]]


def test_a_thousand_characters_is_the_limit(campaign):
    file = "name,soak\n" + "".join(f"Guard {n},1\n" for n in range(1_000))
    assert campaign.refused("POST", "/roster/imports", content=file + "Kira,1") == (409, "too_many_characters")
    campaign.post("/roster/imports", content=file)
    assert campaign.refused("POST", "/roster", {"name": "Kira"}) == (409, "too_many_characters")


def test_importing_again_updates_by_name_and_keeps_what_the_file_does_not_mention(campaign):
    first = campaign.post("/roster/imports", content=CLEAN.encode())["characters"]
    (kira,) = campaign.post("/roster/imports", content=b"Name,Stealth,Soak\nkira,11,")["characters"]
    traits = {name: value for name, value in first[0]["traits"].items() if name != "soak"}
    assert kira == first[0] | {"name": "kira", "traits": traits | {"stealth_pool": 11}}
    assert campaign.refused("POST", "/roster/imports", content=b"name,soak\nNew,1\nBad,x") == (422, "unreadable_cell")
    assert len(campaign.get("/roster")["characters"]) == 6


@pytest.mark.parametrize("ruleset", GAMES)
def test_an_export_imports_back_unchanged_and_the_template_is_its_header(owner, ruleset):
    campaign = owner.campaign(ruleset)
    campaign.post("/roster/imports", content=(ROSTERS / f"{ruleset}.csv").read_bytes())
    for name in ("=HYPERLINK(1)", "'=quoted", 'a;b,"c"\nd', "name", "夜"):
        campaign.post("/roster", {"name": name, "side": "-Rivals"})
    file, other = campaign.ok("GET", "/roster.csv").content, owner.campaign(ruleset)
    assert b"\n'=HYPERLINK(1),'-Rivals" in file
    assert other.post("/roster/imports", content=file)["characters"] == campaign.get("/roster")["characters"]
    assert campaign.ok("GET", "/roster.csv", template=True).content == file.splitlines(keepends=True)[0]


def test_the_party_or_four_guards_join_in_one_step_and_analytics_follow_them(campaign):
    campaign.post("/roster/imports", content=CLEAN.encode())
    assert [c["name"] for c in campaign.get("/roster", view="table")["characters"]] == ["Kira", "Bram", "Zoë"]
    first, second = campaign.encounter(), campaign.encounter()
    first.play("add_character", from_roster=["kira", "bram", "zoë"])
    assert first.play("add_character", from_roster="guard", count=4)["outcome"]["characters"] == [
        f"guard-{n}" for n in (1, 2, 3, 4)
    ]
    first.play("hide", actor="kira")
    campaign.ok("PATCH", "/roster/kira", {"name": "Kira the Grey"})
    second.play("add_character", from_roster="kira", id="disguise")
    second.play("hide", actor="disguise")
    (row,) = campaign.get("/analytics")["stealth"]
    assert (row["character"], row["name"], row["attempts"]) == ("kira", "Kira the Grey", 2)


def test_an_amendment_replays_with_the_roster_as_it_was(campaign):
    campaign.post("/roster", {"name": "Guard", "traits": {"awareness_pool": 4}})
    encounter = campaign.encounter()
    note = encounter.note()
    encounter.play("add_character", from_roster="guard")
    campaign.ok("DELETE", "/roster/guard")
    state = encounter.post("/amend", {"event": note["version"], "command": None})["state"]
    assert state["characters"]["guard"]["traits"] == {"awareness_pool": 4}


@pytest.mark.parametrize("ruleset", ["exalted3", "selnalora"])
def test_a_spreadsheet_says_who_keeps_his_post_and_who_is_a_bystander(owner, ruleset):
    campaign = owner.campaign(ruleset)
    rows = "name,side,stays,bystander\nSentry,foes,yes,\nInnkeeper,foes,,yes\n"
    imported = campaign.post("/roster/imports", content=rows)["characters"]
    assert [character["traits"] for character in imported] == [{"stays": True}, {"bystander": True}]
    exported = csv.DictReader(campaign.ok("GET", "/roster.csv").content.decode("utf-8-sig").splitlines())
    assert {row["name"]: (row["stays"], row["bystander"]) for row in exported} == {
        "Sentry": ("true", ""),
        "Innkeeper": ("", "true"),
    }
