"""Server-sent events: an encounter's and a campaign's, and with `state=true` all that a page shows."""

from collections.abc import AsyncIterator
from dataclasses import replace
from typing import Annotated

from fastapi import APIRouter, Depends, Header, Query, Request, Response
from fastapi.sse import KEEPALIVE_COMMENT, EventSourceResponse
from pydantic_core import to_json

from api.openapi.document import documented
from api.requests.answers import PRIVATE
from api.requests.callers import InCampaign, InEncounter, services_of
from api.requests.filters import Offers
from api.requests.problems import STATUSES
from api.requests.shared_views import event_json, state_json
from api.routes.approvals import list_proposals
from api.routes.campaigns import get_campaign
from api.routes.encounters import encounter_list
from api.routes.history import feed_entry
from api.routes.session import who_am_i
from domain import limits
from domain.errors import Malformed, NotFound, Problem
from projections.history.queries import Found
from projections.history.search import Search
from projections.live.state import version_for
from services.errors import Unauthorized
from services.queries.streams import SWAPPED, Update
from services.runtime.access import AtCampaign

router = APIRouter(tags=["history"])

After = Annotated[int | None, Query(ge=0, lt=2**63)]
LastEventId = Annotated[int | None, Header(ge=0, lt=2**63)]
AfterId = Annotated[
    str | None, Query(description="The `id` in the data of event `after`. If a restore has lost it, the answer is 409.")
]
Last = Annotated[
    int | None, Query(ge=0, le=limits.PAGE_EVENTS, description="With no `after`, begin with this many latest events.")
]
WithState = Annotated[bool, Query(description="Also send what a page shows, at the start and whenever it changes.")]
_SSE = documented(downloads=("text/event-stream",))


class _Viewer:
    """What one stream has been told. Only a difference is sent, so no message marks a change that it may not see."""

    def __init__(self, *, state: bool) -> None:
        self.state = state
        self._sent: dict[str, bytes] = {}
        self._stamps: dict[str, object] = {}

    def may_differ(self, name: str, stamp: object) -> bool:
        differs, self._stamps[name] = self._stamps.get(name) != stamp, stamp
        return differs

    def news(self, name: str, data: bytes | memoryview) -> bytes:
        if self._sent.get(name) == data:
            return b""
        self._sent[name] = data = bytes(data)
        return _named(name, data)

    async def campaign_news(self, at: AtCampaign, request: Request) -> bytes:
        if not (self.state and self.may_differ("campaign", (at.campaign.version, request.app.state.public_url))):
            return b""
        return (
            self.news("session", (await who_am_i(at.caller, request)).body)
            + self.news("campaign", (await get_campaign(at)).body)
            + self.news("encounters", to_json(encounter_list(at)))
        )

    def ping(self, due: bool) -> bytes:
        """A browser's EventSource shows a page no comment."""
        return b"" if not due else _named("ping", b"{}") if self.state else KEEPALIVE_COMMENT

    def respond(self, messages: AsyncIterator[bytes]) -> Response:
        return EventSourceResponse(self._until_closed(messages), headers={**PRIVATE, "X-Accel-Buffering": "no"})

    async def _until_closed(self, messages: AsyncIterator[bytes]) -> AsyncIterator[bytes]:
        try:
            async for message in messages:
                if message:
                    yield message
        except Problem as problem:
            # After any other problem, the viewer should simply resume.
            if problem.code == SWAPPED or (self.state and isinstance(problem, Unauthorized | NotFound)):
                closed = {"status": STATUSES[type(problem)], "code": problem.code, "detail": problem.detail}
                yield _named("closed", to_json(closed))


# Compact JSON has no line break, so it goes in as it is, with no decoding for each viewer.
def _named(name: str, data: bytes) -> bytes:
    return b"event: %b\ndata: %b\n\n" % (name.encode(), data)


def _numbered(id: int, data: bytes) -> bytes:
    return b"data: %b\nid: %d\n\n" % (data, id)


async def _encounter_seat(at: InEncounter, request: Request) -> AsyncIterator[None]:
    with services_of(request).streams.counted(at):
        yield


async def _campaign_seat(at: InCampaign, request: Request) -> AsyncIterator[None]:
    with services_of(request).streams.counted(at):
        yield


@router.get("/encounters/{encounter}/stream", dependencies=[Depends(_encounter_seat)], response_class=Response, **_SSE)
async def stream_events(
    at: InEncounter,
    request: Request,
    after: After = None,
    after_id: AfterId = None,
    last_event_id: LastEventId = None,
    last: Last = None,
    state: WithState = False,
    offers: Offers = False,
    proposals: Annotated[bool, Query(description="Also send a `proposals` event when that list changes.")] = False,
) -> Response:
    """`id` is the version, and `data` the event."""
    services, viewer, audience = services_of(request), _Viewer(state=state), at.caller.audience
    start = after if last_event_id is None else last_event_id
    if after_id is not None:
        if not after:
            raise Malformed("invalid_request", "`after_id` needs `after`, which is that event's version.")
        await services.streams.check_still_has(at, after, after_id)
    if state or proposals:  # Waiting actions that cannot be read say so before the first byte.
        await services.approvals.get(at)
    await services.states.version(at, start or None)
    latest = version_for(await services.encounters.get(at.id), audience=audience)
    if start is None and last is not None:
        start = max(0, latest - last)
    if (start or 0) < latest:  # A history that cannot be read says so before the first byte.
        await services.history.find(Search(audience=audience, encounter=at.id, after=start or 0, limit=1))
    following = services.streams.follow(at, start or 0)  # In the copy of the store that `start` was checked against.

    async def messages() -> AsyncIterator[bytes]:
        async for news in following:
            if isinstance(news, Found):
                yield _numbered(news.cursor, to_json(news.event))
                continue
            events = [event_json(record, at.campaign.ruleset, audience) for record in news.records]
            parts = [_numbered(*event) for event in events if event]
            parts.append(await viewer.campaign_news(AtCampaign(news.at.caller, news.at.campaign), request))
            if (state or proposals) and viewer.may_differ("proposals", await _proposals_stamp(news, request)):
                listed = viewer.news("proposals", (await list_proposals(news.at, request)).body)
                parts.append(listed if state or not listed else _named("proposals", b"{}"))
            if state:
                shown = await state_json(services.encounters, news.encounter, news.at.listing, audience, offers)
                parts.append(viewer.news("state", shown))
            yield b"".join([*parts, viewer.ping(news.ping)])

    return viewer.respond(messages())


async def _proposals_stamp(update: Update, request: Request) -> object:
    queue = await services_of(request).approvals.get(update.at)
    return queue.version, update.at.campaign.version, update.encounter.version if queue.waiting else None


@router.get("/campaigns/{campaign}/stream", dependencies=[Depends(_campaign_seat)], response_class=Response, **_SSE)
async def stream_feed(
    at: InCampaign,
    request: Request,
    after: After = None,
    last_event_id: LastEventId = None,
    last: Last = None,
    state: WithState = False,
) -> Response:
    """The campaign's feed: `id` is the cursor, and `data` the entry."""
    services, viewer = services_of(request), _Viewer(state=state)
    feed = Search(audience=at.caller.audience, in_feed=True, campaign=at.campaign.id, without=at.campaign.put_away)
    start = after if last_event_id is None else last_event_id
    if start is None and last is not None:
        start = await services.streams.before_last(feed, last)
    feed = replace(feed, after=start or 0)
    await services.history.find(replace(feed, limit=1))  # Whatever would refuse it does so before the first byte.
    following = services.streams.follow_feed(at, feed)

    async def messages() -> AsyncIterator[bytes]:
        async for news in following:
            for found in news.page:
                yield _numbered(found.cursor, to_json(feed_entry(found, news.at.campaign)))
            yield (await viewer.campaign_news(news.at, request) if news.last else b"") + viewer.ping(news.ping)

    return viewer.respond(messages())
