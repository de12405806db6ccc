"""The `footfall` command in a process of its own, forked from one that has already imported it.

Importing is most of a start, and the tests start it over a hundred times. CI also runs the installed command.
"""

import multiprocessing
import os
import signal
import subprocess
import sys

_FORKS = multiprocessing.get_context("forkserver")
_FORKS.set_forkserver_preload(["tests.support.warmed_up", __name__])


def _run(command, variables, folder, out, errors):
    from api.cli import main

    for descriptor, path in ((1, out), (2, errors)):
        os.dup2(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_APPEND), descriptor)
    signal.signal(signal.SIGINT, signal.default_int_handler)  # A shell has its background jobs ignore Ctrl+C.
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(variables)
    sys.argv = command
    main()


class Fork:
    """As much of `subprocess.Popen` as the tests use. `stdout` and `stderr` are open files."""

    def __init__(self, command, *, env, stdout, stderr, cwd=None):
        self.args = command
        arguments = (command, env, cwd or os.getcwd(), stdout.name, stderr.name)
        self._process = _FORKS.Process(target=_run, args=arguments, daemon=True)
        self._process.start()
        self.pid = self._process.pid

    def poll(self):
        return self._process.exitcode

    def wait(self, timeout=None):
        self._process.join(timeout)
        if self.poll() is None:
            raise subprocess.TimeoutExpired(self.args, timeout)
        return self.poll()

    def send_signal(self, number):
        if self.poll() is None:
            os.kill(self.pid, number)
