"""The pages' modules that only compute have tests of their own, which Node runs."""

import subprocess
from pathlib import Path

from tests.support.processes import Missing, program


def test_the_modules_that_compute():
    version = subprocess.check_output([program("node"), "--version"], text=True)
    if int(version.removeprefix("v").partition(".")[0]) < 18:
        raise Missing("Node 18 or later")
    result = subprocess.run(
        ["node", "--test", *Path(__file__).parent.glob("*.test.js")], capture_output=True, text=True
    )
    assert result.returncode == 0, result.stdout + result.stderr
