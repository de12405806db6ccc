"""The storyteller's notes on characters."""

import re
from itertools import islice

import pytest

from tests.support.casts import TRAITS

SECRET = "zzyx"


def noted_encounter(campaign):
    hero, foe = TRAITS[campaign.ruleset]
    campaign.post("/roster", {"name": "Kira", "side": "party", "traits": hero, "notes": f"{SECRET} roster"})
    campaign.post("/roster/imports", content=f"name,side,notes\nBram,party,{SECRET} file".encode())
    encounter = campaign.encounter()
    encounter.play("add_character", from_roster=["kira", "bram"])
    encounter.play("add_character", name="Guard", traits=foe, notes=f"{SECRET} foe")
    encounter.play("add_character", name="Tove", side="party", notes=f"{SECRET} hero")
    encounter.play("add_character", side="party", sheets=[{"name": "Moth", "notes": f"{SECRET} pasted"}])
    return encounter


def notes_in(encounter):
    return {id: character.get("notes") for id, character in encounter.get()["characters"].items()}


def test_notes_follow_a_character_through_undo_amend_export_and_into_the_next_encounter(campaign):
    encounter = noted_encounter(campaign)
    first = notes_in(encounter)
    assert list(first.values()) == [f"{SECRET} {where}" for where in ("roster", "file", "foe", "hero", "pasted")]
    encounter.play("set_notes", actor="kira")
    assert notes_in(encounter)["kira"] is None
    encounter.undo()
    campaign.ok("PATCH", "/roster/kira", {"notes": "Later"})
    encounter.post("/amend", {"event": 2, "command": {"type": "add_character", "from_roster": ["bram", "kira"]}})
    origins = {"name": "Next", "party_from": encounter.id, "location_from": encounter.id}
    following = campaign.enter(campaign.post("/encounters", origins))
    assert notes_in(encounter) == notes_in(campaign.imported(encounter.export())) == notes_in(following) == first


@pytest.mark.parametrize("ruleset", ["exalted3", "selnalora"])
def test_notes_reach_no_player_by_any_route(owner, ruleset):
    campaign = owner.campaign(ruleset)
    encounter = noted_encounter(campaign)
    player = encounter.player("kira")
    before = player.get()
    for actor in ("kira", "guard"):
        encounter.play("set_notes", actor=actor, notes=f"{SECRET} again")
    assert player.get() == before
    assert player.refused("POST", "/commands", {"type": "set_notes", "actor": "kira", "notes": "Mine"})[0] == 403
    encounter.play("adjust", actor="guard", set={"side": "party"})
    encounter.play("remove_character", actor="tove")
    encounter.undo()
    origins = {"name": "Next", "party_from": encounter.id, "location_from": encounter.id}
    following = campaign.post("/encounters", origins)["id"]

    hide = {"type": "hide", "actor": "kira"} | ({"tactic": "Shadows"} if ruleset == "selnalora" else {})
    received = [player.ok("POST", path, hide).text for path in ("/preview", "/commands")]
    version = player.get()["version"]
    with player.stream(state=True, offers=True, after=0) as stream:
        received.append(repr(list(islice(stream, version + 5))))
    received += [player.ok("GET", at=at).text for at in range(1, version + 1)]
    paths = [path for path, methods in owner.but(path="").get("/openapi.json")["paths"].items() if "get" in methods]
    screen = campaign.post("/screens", {})["token"]
    for token, query in ((player.token, {}), (screen, {}), (campaign.token, {"view": "table"})):
        for path in (path for path in paths if re.search("{(campaign|encounter)}", path) and "stream" not in path):
            for id in (encounter.id, following):
                address = path.replace("{campaign}", campaign.id).replace("{encounter}", id)
                for name in ("actions.csv", "rolls.jsonl") if "{" in address else ("",):
                    asked = owner.but(token=token, path="").request("GET", re.sub("{.*}", name, address), **query)
                    received.append(asked.text)
    assert sum("Kira" in text for text in received) > 30
    assert [text for text in received if SECRET in text] == []
    assert campaign.but(token=player.token).feed(q=SECRET) == []
