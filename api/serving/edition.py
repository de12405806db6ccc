"""The pages as they are sent: one document that holds every style, and one script that is named by its contents."""

import re
from base64 import b64encode
from hashlib import sha256
from pathlib import Path

from api.requests.compression import Compressible
from api.serving.bundle import bundle

_STYLE_LINK = re.compile(r'<link rel="stylesheet" href="/static/([^"]+)">\n')
_INLINE_SCRIPT = re.compile(r'<script type="module">(.*?)</script>', re.DOTALL)


def policy(script: str = "", style: str = "") -> str:
    """Returns the Content-Security-Policy, which allows this one inline script and style sheet."""
    return (
        f"default-src 'none'; script-src 'self'{_allowing(script)}; style-src 'self'{_allowing(style)}; "
        "img-src 'self' data: blob:; connect-src 'self'; base-uri 'none'; form-action 'none'; "
        "frame-ancestors 'none'; require-trusted-types-for 'script'"
    )


def _allowing(inline: str) -> str:
    return inline and f" 'sha256-{b64encode(sha256(inline.encode()).digest()).decode()}'"


class Edition:
    """Its `name` changes with anything that a browser may keep: a script, a style, or the games' forms."""

    def __init__(self, folder: Path, forms: bytes) -> None:
        page, script = (folder / "index.html").read_text("utf-8"), bundle(folder).encode()
        style = _styles(folder, first=_STYLE_LINK.findall(page))
        page = _STYLE_LINK.sub("", page).replace("</head>", f"<style>{style}</style>\n</head>")
        self.name = sha256(page.encode() + script + forms).hexdigest()[:16]
        self.policy = policy(_INLINE_SCRIPT.findall(page)[0], style)
        page = page.replace("<html ", f'<html data-edition="{self.name}" ')
        self.page = Compressible(page.encode(), "text/html; charset=utf-8")
        self.script = Compressible(script, "text/javascript; charset=utf-8")
        self.forms = Compressible(forms, "application/json")


def _styles(folder: Path, first: list[str]) -> str:
    """Joins every style sheet. Those that index.html links come first, as their order matters."""
    paths = dict.fromkeys([*(folder / name for name in first), *sorted(folder.rglob("*.css"))])
    return "\n".join(path.read_text("utf-8") for path in paths)
