"""Firefox, driven over WebDriver BiDi. Playwright can drive only its own build of it."""

import json
import shutil
import subprocess
from contextlib import contextmanager
from itertools import count

from websockets.sync.client import connect

from tests.support.processes import Missing, eventually, free_port

QUIET = {
    "app.normandy.enabled": False,
    "browser.region.network.url": "",
    "datareporting.policy.dataSubmissionEnabled": False,
    "dom.push.connection.enabled": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.dns.disabled": True,
    "browser.download.folderList": 2,
    "browser.download.alwaysOpenPanel": False,
}


class Tab:
    def __init__(self, socket):
        self._socket, self._ids, self.errors = socket, count(1), []
        self.send("session.new", capabilities={})
        self.send("session.subscribe", events=["log.entryAdded"])
        self.context = self.send("browsingContext.getTree")["contexts"][0]["context"]

    def send(self, method, **params):
        id = next(self._ids)
        self._socket.send(json.dumps({"id": id, "method": method, "params": params}))
        while (message := json.loads(self._socket.recv(60))).get("id") != id:
            if message["params"].get("type") == "javascript":
                self.errors.append(message["params"]["text"])
        assert message["type"] == "success", message
        return message["result"]

    def goto(self, url):
        self.send("browsingContext.navigate", context=self.context, url=url, wait="complete")

    def evaluate(self, expression):
        answer = self.send(
            "script.evaluate",
            expression=f"JSON.stringify({expression})",
            target={"context": self.context},
            awaitPromise=False,
        )
        return json.loads(answer["result"].get("value", "null"))

    def says(self, text):
        eventually(lambda: text in self.evaluate("document.body.innerText"))

    def tap(self, text):
        """A real click, once nothing covers the control."""
        find = f"""[...document.querySelectorAll("button, a")].flatMap((control) => {{
          const {{ x, y, width, height }} = control.getBoundingClientRect();
          const middle = [Math.round(x + width / 2), Math.round(y + height / 2)];
          const reachable = control.contains(document.elementFromPoint(...middle));
          return reachable && control.innerText.includes({json.dumps(text)}) ? [middle] : [];
        }})[0]"""
        x, y = eventually(lambda: self.evaluate(find))
        steps = [
            {"type": "pointerMove", "x": x, "y": y},
            *({"type": f"pointer{way}", "button": 0} for way in ("Down", "Up")),
        ]
        self.send(
            "input.performActions", context=self.context, actions=[{"type": "pointer", "id": "mouse", "actions": steps}]
        )


@contextmanager
def firefox(folder):
    """Downloads are saved in `folder`."""
    if not (program := shutil.which("firefox-esr") or shutil.which("firefox")):
        raise Missing("Firefox (Debian: apt install firefox-esr)")
    profile, port = folder / "profile", free_port()
    profile.mkdir()
    preferences = QUIET | {"browser.download.dir": str(folder)}
    (profile / "user.js").write_text(
        "".join(f"user_pref({json.dumps(k)}, {json.dumps(v)});\n" for k, v in preferences.items())
    )
    command = [
        program,
        "--headless",
        "--no-remote",
        "--profile",
        profile,
        "--remote-debugging-port",
        str(port),
        "about:blank",
    ]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            eventually(lambda: (profile / "WebDriverBiDiServer.json").exists(), 90)
            with connect(f"ws://127.0.0.1:{port}/session", proxy=None) as socket:
                yield Tab(socket)
        finally:
            process.terminate()
