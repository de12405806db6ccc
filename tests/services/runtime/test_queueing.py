import asyncio

from api.serving.queueing import Queueing
from services import limits
from services.runtime.clients import Client
from tests.services.runtime.test_shares import settle


def test_an_unread_answer_keeps_its_place_but_a_strangers_unread_refusal_does_not():
    async def begun(status):
        """How many of 100 requests are begun, each under another seat's name, if no answer is read."""
        count = 0

        async def app(scope, receive, send):
            nonlocal count
            count += 1
            await send({"type": "http.response.start", "status": status, "headers": []})

        def scope(n):
            headers = [(b"authorization", b"Bearer 0123456789abcdef.seat%d.secret" % n)]
            request = {"type": "http", "method": "GET", "path": "/v1/session", "query_string": b"", "headers": headers}
            return request | {"state": {"client": Client()}}

        queueing = Queueing(app)
        tasks = [asyncio.create_task(queueing(scope(n), None, lambda _: asyncio.Future())) for n in range(100)]
        await settle()
        assert not any(task.done() for task in tasks)
        return count

    assert [asyncio.run(begun(status)) for status in (200, 307, 401)] == [limits.OPEN_REQUESTS_A_ROLE, 100, 100]
