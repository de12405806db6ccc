"""`make bench`: each figure beside its baseline from the same run, as a Markdown table."""

import platform
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import psutil
import typer

from benchmarks import (
    fairness,
    far_player,
    history,
    map_files,
    memory,
    pages,
    places,
    screens,
    stages,
    stalls,
    throughput,
)
from benchmarks.results import HEADER, Run
from tests.support import processes

PARTS = {
    "throughput": throughput,
    "history": history,
    "places": places,
    "maps": map_files,
    "screens": screens,
    "pages": pages,
    "far": far_player,
    "fairness": fairness,
    "stalls": stalls,
    "memory": memory,
    "stages": stages,
}


def main(
    parts: Annotated[list[str] | None, typer.Argument(help=f"Any of: {', '.join(PARTS)}.")] = None,
    seconds: Annotated[float, typer.Option(help="How long each run under load lasts.")] = 5,
    repeats: Annotated[int, typer.Option(min=1, help="How many runs a median is taken of.")] = 5,
    events: Annotated[int, typer.Option(min=1_000, max=100_000, help="The long encounter's length.")] = 100_000,
    tiny: Annotated[bool, typer.Option(help="Only check that it runs. The figures mean nothing.")] = False,
) -> None:
    print(f"{platform.system()} {platform.machine()}, {psutil.cpu_count()} cores, Python {platform.python_version()}\n")
    print(HEADER)
    processes.forking = tiny
    psutil.cpu_times_percent()  # The next call tells of the time since this one.
    with TemporaryDirectory() as folder:
        size = (0.25, 1, 500, 3, 40) if tiny else (seconds, repeats, events, 200, 10_000)
        run = Run(Path(folder), *size, tiny)
        for part in dict.fromkeys(parts or PARTS):
            try:
                for figure in PARTS[part].measure(run):
                    print(figure.row(), flush=True)
            except processes.Missing as missing:
                print(f"| `{part}` was not measured, as it needs {missing} | | | | | |", flush=True)
    print(f"\nLoad average over the last five minutes: {psutil.getloadavg()[1]:.1f}")
    if (stolen := getattr(psutil.cpu_times_percent(), "steal", None)) is not None:
        print(f"Processor time that this machine's host gave to others: {stolen:.1f}%")


typer.run(main)
