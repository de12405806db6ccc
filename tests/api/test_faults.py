import asyncio

import httpx2

from api.app import create_app
from services.wiring import Services
from tests.support.databases import SQLite
from tests.support.processes import OWNER


def test_a_fault_in_footfall_is_its_own_problem_so_that_no_one_takes_it_for_a_proxys(tmp_path):
    async def ask(store):
        app = create_app(services := Services(store, OWNER))
        app.add_api_route("/fault", lambda: {}["a secret"])
        transport = httpx2.ASGITransport(app, raise_app_exceptions=False)
        async with services.running(), httpx2.AsyncClient(transport=transport, base_url="http://footfall") as client:
            return await client.get("/fault")

    with SQLite(tmp_path).open() as store:
        response = asyncio.run(ask(store))
    assert (response.status_code, response.headers["content-type"]) == (500, "application/problem+json")
    assert (response.json()["code"], "secret" in response.text) == ("internal_error", False)
