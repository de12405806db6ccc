"""What charts and findings call characters, encounters and maps, so that no two have the same label."""

from collections import Counter
from collections.abc import Mapping

from projections.analytics.reports import Analytics
from projections.analytics.sums import OfCharacter


class Labels:
    def __init__(self, analytics: Analytics, encounters: Mapping[str, str]) -> None:
        a = analytics
        rows: list[OfCharacter] = [*a["spotlight_by_character"], *a["stealth"], *a["cover_blown"], *a["luck"]]
        rows += [*a["tactics"], *a["spending"], *a["payoffs"]["ambush_damage"]]
        rows += [by for place in a["places"] for by in place["caught_by"]]
        self._bearers = Counter({row["character"]: row["name"] for row in rows}.values())
        self._encounters, so_far = dict[str, str](), Counter[str]()
        for id, name in encounters.items():
            so_far[name] += 1
            self._encounters[id] = name if so_far[name] == 1 else f"{name} ({so_far[name]})"

    def character(self, row: OfCharacter) -> str:
        shared = self._bearers[row["name"]] > 1 and row["character"]
        return f"{row['name']} ({row['character']})" if shared else row["name"]

    def encounter(self, id: str) -> str:
        return self._encounters[id]
