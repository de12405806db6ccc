"""Who is looking."""

from enum import Enum


class Audience(Enum):
    """The storyteller sees everything. The table is all the players together, who see the same as each other."""

    STORYTELLER = "storyteller"
    TABLE = "table"
