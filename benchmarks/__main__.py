"""`make bench`: each figure beside its baseline from the same run, as a Markdown table."""

import platform
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import psutil
import typer

from benchmarks import fairness, history, memory, pages, places, screens, stages, throughput
from benchmarks.results import HEADER, Run
from tests.support import processes

PARTS = {
    "throughput": throughput,
    "history": history,
    "places": places,
    "screens": screens,
    "pages": pages,
    "fairness": fairness,
    "memory": memory,
    "stages": stages,
}


def main(
    parts: Annotated[list[str] | None, typer.Argument(help=f"Any of: {', '.join(PARTS)}.")] = None,
    tiny: Annotated[bool, typer.Option(help="Only check that it runs. The figures mean nothing.")] = False,
) -> None:
    print(f"{platform.system()} {platform.machine()}, {psutil.cpu_count()} cores, Python {platform.python_version()}\n")
    print(HEADER)
    processes.forking = tiny
    with TemporaryDirectory() as folder:
        run = Run(Path(folder), 0.25, 1, 500, 3, 40) if tiny else Run(Path(folder), 5, 5, 100_000, 200, 10_000)
        for part in parts or PARTS:
            for figure in PARTS[part].measure(run):
                print(figure.row(), flush=True)


typer.run(main)
