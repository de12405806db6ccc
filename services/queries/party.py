"""Everyone whom a seat could be given."""

from domain.campaign.aggregate import Campaign
from domain.errors import Unreadable
from domain.rulebook.scene import PARTY
from services.commands.encounters import Encounters


async def party_of(campaign: Campaign, encounters: Encounters) -> dict[str, str]:
    """Names by id, from the roster, or else from the newest encounter that has her."""
    names = {id: id for seat in campaign.seats.values() for id in seat.characters}
    for id in campaign.in_play():
        try:
            cast = (await encounters.get(id)).scene.characters
        except Unreadable:
            continue  # It says so when it is opened, and must not stop the seating.
        names |= {c.id: c.name for c in cast.values() if c.side == PARTY or names.get(c.id) == c.id}
    return names | {id: sheet.name for id, sheet in campaign.roster.items() if sheet.side == PARTY}
