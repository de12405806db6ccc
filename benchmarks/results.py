"""How large a run is, and what it reports."""

from pathlib import Path
from typing import NamedTuple


class Run(NamedTuple):
    folder: Path
    seconds: float
    repeats: int
    events: int
    tables: int
    encounters: int
    tiny: bool

    def subfolder(self, name: str) -> Path:
        (self.folder / name).mkdir()
        return self.folder / name


class Figure(NamedTuple):
    measure: str
    value: float
    unit: str
    baseline: float | None = None
    at_least: float | None = None
    at_most: float | None = None
    aim_is_ratio: bool = True

    def row(self) -> str:
        """With no baseline, the aim is always the value itself."""
        if self.baseline == 0:
            return f"| {self.measure} | {self._spelt(self.value)} | too small to measure | | | |"
        ratio = self.value / self.baseline if self.baseline else None
        score, suffix = (ratio, "x") if ratio is not None and self.aim_is_ratio else (self.value, f" {self.unit}")
        aim = f"≥ {self.at_least:g}{suffix}" if self.at_least else f"≤ {self.at_most:g}{suffix}" if self.at_most else ""
        met = (self.at_least or 0) <= score <= (self.at_most or score)
        against = [self._spelt(self.baseline), f"{ratio:.2f}x"] if self.baseline else ["", ""]
        cells = [self.measure, self._spelt(self.value), *against, aim, aim and ("met" if met else "short")]
        return f"| {' | '.join(cells)} |"

    def _spelt(self, number: float) -> str:
        return f"{number:,.{0 if number >= 100 else 2}f} {self.unit}"


HEADER = "| Measure | Footfall | Baseline | Ratio | Aim | |\n|---|---|---|---|---|---|"
