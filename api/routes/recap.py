"""“Previously…”, to show or to save."""

from typing import Annotated, Literal

from fastapi import APIRouter, Query, Request, Response

from api.answers import answer, attachment
from api.callers import InEncounter, services_of
from api.openapi import documented
from domain.audience import Audience
from projections.recap.story import Recap, as_markdown
from services.runtime.access import AtEncounter

router = APIRouter(tags=["history"], prefix="/encounters/{encounter}")

MARKDOWN = "text/markdown"

View = Annotated[
    Literal["table", "storyteller"],
    Query(description="The table's, even for the storyteller, unless she asks for her own, which has every secret."),
]


async def _recap(at: AtEncounter, request: Request, view: str) -> Recap:
    return await services_of(request).recaps.of(at, Audience.STORYTELLER if view == "storyteller" else Audience.TABLE)


@router.get("/recap", **documented(Recap))
async def read_recap(at: InEncounter, request: Request, view: View = "table") -> Response:
    """The encounter told scene by scene, as headings and paragraphs of plain text."""
    return answer(await _recap(at, request, view))


@router.get("/journal.md", response_class=Response, **documented(downloads=(MARKDOWN,)))
async def download_journal(at: InEncounter, request: Request, view: View = "table") -> Response:
    """The recap as Markdown."""
    name = f"{at.listing.name}{'-secrets' if view == 'storyteller' else ''}.md"
    return Response(as_markdown(await _recap(at, request, view)), headers=attachment(name), media_type=MARKDOWN)
