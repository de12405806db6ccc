import subprocess
import sys
from pathlib import Path

from tests.support.processes import environment

ROOT = Path(__file__).parents[2]


def run_example(name, *arguments, **variables):
    command = [sys.executable, ROOT / "examples" / name, *arguments]
    return subprocess.run(command, env=environment(**variables), stdout=subprocess.PIPE, text=True, check=True).stdout
