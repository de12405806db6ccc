import sys

import pytest
from playwright.sync_api import expect

from tests.support.client import Client
from tests.support.examples import ROOT
from tests.support.processes import OWNER, Node


def test_a_third_game_needs_only_its_package_and_the_registry(tmp_path, monkeypatch, open_screen):
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    node = Node(tmp_path)
    node.command[:1] = [sys.executable, "-m", "tests.third_game"]
    with node:
        owner = Client(node.url)
        campaign = owner.campaign("candle")
        campaign.post("/roster/imports", content=b"name;side;Guile\nKira;party;2\n")
        encounter = campaign.encounter()
        encounter.play("add_character", from_roster="kira")
        encounter.play("add_character", name="Ghost", secret=True)
        assert encounter.post("/preview", {"type": "snuff", "actor": "kira"})["chance"] == pytest.approx(21 / 36)

        st = open_screen(f"{node.url}/#token={OWNER}")
        st.page.get_by_role("link", name="Candle").click()
        st.page.locator("a[href^='#/encounter']").click()
        st.act("Kira", "Snuff the candle")
        expect(st.sheet.get_by_text("58%")).to_be_visible()
        st.roll({"Kira · Guile": 9})
        st.reads("Kira snuffs the candle.")

        assert encounter.refused("POST", "/commands", {"type": "snuff", "actor": "kira"}) == (409, "already_hidden")
        assert encounter.get("/stealth", view="table")["characters"] == {"kira": {"hiding": True, "stealth": 0}}
        encounter.undo()
        assert campaign.imported(encounter.export()).get()["characters"]["kira"]["actions"] == ["snuff", "move"]
        assert "CandleCandleSnuffedEvent" in owner.but(path="").get("/openapi.json")["components"]["schemas"]
