import re

import pytest

from tests.support.client import Client
from tests.support.processes import OWNER

OPEN_TO_PLAYERS = {
    *("GET /v1/session", "GET /v1/rulesets", "GET /v1/campaigns"),
    *(
        "GET /v1/session/link",
        "POST /v1/downloads",
        "POST /v1/rulesets/{ruleset}/traits",
        "GET /v1/campaigns/{campaign}/stream",
    ),
    *(
        f"GET /v1/campaigns/{{campaign}}{p}"
        for p in ("", "/encounters", "/events", "/roster", "/roster.csv", "/analytics")
    ),
    *(f"GET /v1/campaigns/{{campaign}}{p}" for p in ("/analytics/charts", "/downloads/{table}.{format}")),
    *(
        f"GET /v1/encounters/{{encounter}}{p}"
        for p in ("", "/stealth", "/alertness", "/order", "/events", "/stream", "/proposals")
    ),
    *(f"POST /v1/encounters/{{encounter}}{p}" for p in ("/commands", "/preview")),
    "DELETE /v1/encounters/{encounter}/proposals/{proposal}",
    "POST /v1/encounters/{encounter}/proposals/{proposal}/answer",
    "POST /v1/encounters/{encounter}/proposals/{proposal}/preview",
    "GET /v1/encounters/{encounter}/ways",
    "GET /v1/encounters/{encounter}/events/{id}",
    "GET /v1/campaigns/{campaign}/cast",
    "PATCH /v1/campaigns/{campaign}/roster/{character}",
    *(f"GET /v1/encounters/{{encounter}}{p}" for p in ("/recap", "/journal.md")),
}
OPEN_TO_ALL = {"GET /healthz", "GET /readyz"}


def test_every_route_with_no_token_another_campaigns_and_a_players(owner, gate):
    """The routes come from the app, and a new one is the storyteller's unless it is listed above."""
    campaign, root = gate.campaign, owner.but(path="")
    seat, screen, stranger = campaign.seat("kira"), campaign.post("/screens"), owner.campaign()
    names = {"campaign": campaign.id, "encounter": gate.id, "seat": seat["id"], "table": "rolls", "format": "csv"}
    routes = {
        f"{method.upper()} {path}" for path, methods in root.get("/openapi.json")["paths"].items() for method in methods
    }
    assert routes >= OPEN_TO_PLAYERS | OPEN_TO_ALL
    for route in routes - OPEN_TO_ALL:
        method, template = route.split()
        path = re.sub(r"{(\w+)}", lambda match: names.get(match[1], "nothing"), template)

        def status(token, method=method, path=path):
            return root.but(token=token).request(method, path, after=-1).status_code

        assert [status(token) for token in (None, "wrong", seat["token"] + "x", f"{campaign.id}.storyteller.")] == [
            401
        ] * 4, route
        if "{" in template:
            assert [status(token) for token in (stranger.token, stranger.seat()["token"])] == [404] * 2, route
        assert (status(seat["token"]) == 403) == (route not in OPEN_TO_PLAYERS), route
        assert (status(screen["token"]) == 403) == (route not in OPEN_TO_PLAYERS or method != "GET"), route
    assert [
        root.but(token=campaign.token).request(*route).status_code
        for route in (("POST", "/v1/campaigns"), ("GET", "/metrics"))
    ] == [403] * 2
    assert (gate.get()["version"], len(campaign.get("/seats")["seats"])) == (3, 1)


def test_each_token_lists_only_its_own_campaign(owner, campaign):
    other = owner.campaign()
    assert {campaign.id, other.id} <= {each["id"] for each in owner.get("/campaigns")["campaigns"]}
    assert [each["id"] for each in owner.but(token=campaign.token).get("/campaigns")["campaigns"]] == [campaign.id]


def test_things_can_be_renamed(gate):
    campaign, seat = gate.campaign, gate.campaign.seat("kira")
    for client, path in ((campaign, ""), (gate, ""), (campaign, f"/seats/{seat['id']}")):
        assert client.ok("PATCH", path, {"name": "Renamed"}).json()["name"] == "Renamed"
    assert campaign.get("/encounters")["encounters"][0]["name"] == gate.get()["name"] == "Renamed"
    assert gate.but(token=seat["token"]).note()["by_name"] == "Renamed"


def test_a_revoked_or_renewed_token_stops_with_its_stream(gate):
    campaign = gate.campaign
    for method, suffix in (("DELETE", ""), ("POST", "/token")):
        seat = campaign.seat("kira")
        player = gate.but(token=seat["token"])
        with player.stream(after=2) as stream:
            assert next(stream)[0] == 3
            campaign.ok(method, f"/seats/{seat['id']}{suffix}")
            assert list(stream) == []
        assert player.refused("GET") == (401, "unauthorized")
    renewed = campaign.post("/token")["token"]
    assert (gate.refused("GET")[0], gate.but(token=renewed).get()["version"]) == (401, 3)


def test_a_link_carries_its_token_in_the_fragment(campaign):
    seat = campaign.seat()
    assert seat["link"] == f"{campaign.url}/play#token={seat['token']}"


def test_no_cookie_signs_in(gate):
    sent = {"Cookie": f"footfall_storyteller={gate.token}"}
    assert gate.but(token=None).refused("GET", headers=sent) == (401, "unauthorized")


def test_other_sites_can_call_with_a_bearer_token_and_never_with_credentials(gate):
    origin = {"Origin": "https://tabletop.example"}
    asking = {
        "Access-Control-Request-Method": "POST",
        "Access-Control-Request-Headers": "authorization,idempotency-key",
    }
    preflight, answer = (
        gate.but(token=None).ok("OPTIONS", "/commands", headers=origin | asking),
        gate.ok("GET", headers=origin),
    )
    assert "authorization" in preflight.headers["access-control-allow-headers"]
    for response in (preflight, answer):
        assert response.headers["access-control-allow-origin"] == "*"
        assert "access-control-allow-credentials" not in response.headers


def test_no_token_is_stored_or_logged(start):
    node = start()
    gate = Client(node.url).campaign().gate()
    player = gate.player("kira")
    player.note(headers={"Idempotency-Key": "k"})
    player.refused("POST", "/undo")
    node.stop()
    everything = node.output.encode() + b"".join(path.read_bytes() for path in node.data.iterdir())
    assert gate.campaign.id.encode() in everything
    assert not [token for token in (OWNER, gate.token, player.token) if token.rpartition(".")[2].encode() in everything]


def test_a_shared_screen_reads_the_tables_view_until_it_is_revoked(gate):
    campaign, made = gate.campaign, gate.campaign.post("/screens", {"name": "TV"})
    screen = gate.but(token=made["token"])
    gate.note(secret=True)
    assert (made["link"], screen.get()) == (f"{gate.url}/screen#token={made['token']}", gate.get(view="table"))
    assert screen.but(path="/v1").get("/session")["role"] == "screen"
    assert (campaign.get("/screens"), campaign.get("/seats")) == (
        {"screens": [{"id": made["id"], "name": "TV"}]},
        {"seats": []},
    )
    assert screen.refused("POST", "/commands", {"type": "note", "text": "x"}) == (403, "screen_only")
    with screen.stream(last=1, state=True) as stream:
        assert next(stream)[0] == 3
        campaign.ok("DELETE", f"/screens/{made['id']}")
        assert [data["status"] for name, data in stream if name == "closed"] == [401]
    assert screen.refused("GET") == (401, "unauthorized")


def test_a_download_ticket_is_for_one_address_and_ends_with_its_token(owner, gate):
    browser = owner.but(path="", token=None)

    def ticket(token, path):
        return owner.but(token=token).post("/downloads", {"path": path})["url"]

    url = ticket(gate.token, f"{gate.path}/export")
    assert (
        browser.ok("GET", url).content
        == browser.ok("GET", ticket(OWNER, f"{gate.path}/export")).content
        == gate.export()
    )
    assert gate.token.rpartition(".")[2] not in url
    seen = ticket(gate.token, f"{gate.path}?view=table")
    assert browser.get(seen) == gate.get(view="table")
    expiry = url.split(".")[-2]
    for wrong in (
        url.replace("/export", ""),
        seen.replace("view=table&", ""),
        url.replace(expiry, "9" + expiry),
        f"{gate.path}?ticket=é",
    ):
        assert browser.refused("GET", wrong) == (401, "unauthorized")
    assert browser.refused("PATCH", seen, {"name": "Mine"}) == (401, "unauthorized")
    assert browser.refused("GET", ticket(gate.player().token, f"{gate.path}/export")) == (403, "storyteller_only")
    gate.campaign.post("/token")
    assert browser.refused("GET", url) == (401, "unauthorized")


def test_the_party_is_listed_by_name_from_every_encounter_with_who_has_her(gate):
    campaign = gate.campaign
    campaign.post("/roster", {"name": "Bram", "side": "party"})
    campaign.encounter(draft=True).play("add_character", name="Assassin")
    ana = campaign.seat("kira", name="Ana")
    assert campaign.get("/party")["characters"] == [
        {"id": "bram", "name": "Bram", "seats": []},
        {"id": "kira", "name": "Kira", "seats": [{"id": ana["id"], "name": "Ana"}]},
    ]


def test_a_mistyped_address_gets_a_person_a_page_and_a_program_a_problem(owner):
    root, browsing = owner.but(path="", token=None), {"Accept": "text/html,*/*;q=0.8"}
    page = root.request("GET", "/paly/now", headers=browsing)
    assert (page.status_code, page.text) == (404, root.ok("GET", "/").text)
    assert root.refused("GET", "/paly") == root.refused("GET", "/v1/paly", headers=browsing) == (404, "not_found")


@pytest.mark.parametrize("path", ["/", "/play", "/screen", "/static/main.js"])
def test_pages_come_with_a_strict_policy(owner, path):
    policy = owner.but(path="", token=None).ok("GET", path).headers["content-security-policy"]
    assert "default-src 'none'" in policy
    assert "unsafe" not in policy
