"""What the server makes for the pages, run by Node: the bundle, and the patches."""

import json
import subprocess
from random import Random

import pytest
from pygments.lexers import JavascriptLexer
from pygments.token import Comment

from api.requests.patches import patch_between
from api.serving.bundle import bundle, without_comments
from api.serving.edition import Edition
from api.serving.pages import STATIC
from tests.support.processes import program


def node(script):
    done = subprocess.run([program("node"), "--input-type=module"], input=script, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)
    return folder


def test_a_bundle_does_what_its_modules_do(tmp_path):
    files = {
        "package.json": '{"type": "module"}',
        "main.js": """import "./a/first.js";
import {
  count,
  later as soon,
} from "./a/b.js";
import * as all from "./c.js";
/** @type {import("./c.js").Box} */
const url = "https://footfall.test/**/ // text";
soon("game").then((name) => console.log(url, count(), all.again(), Object.keys(all).sort(), new all.Box(), name));
""",
        "a/first.js": 'console.log("first");\n',
        "a/b.js": """let n = 0;
export const count = () => ++n;
export async function later(name) {
  return (await import(`../games/${name}.js`)).name;
}
""",
        "c.js": 'export { count as again } from "./a/b.js";\nexport class Box {}\nconst n = 1;\nexport { n };\n',
        "games/game.js": 'export const name = "late";\n',
        "unused.js": 'console.log("never");\n',
    }
    folder = write(tmp_path, files)
    as_modules = node(f'import "{(folder / "main.js").as_uri()}";')
    (folder / "all.mjs").write_text(bundle(folder))
    assert node(f'import start from "{(folder / "all.mjs").as_uri()}"; start();') == as_modules
    assert "late" in as_modules


@pytest.mark.parametrize(
    "line", ["export let n = 1;", "export default 1;", 'import n from "./n.js";', "await 1;", "f(import.meta.url);"]
)
def test_what_cannot_be_bundled_is_refused_by_name(tmp_path, line):
    with pytest.raises(ValueError, match=r"odd\.js cannot be bundled"):
        bundle(write(tmp_path, {"odd.js": line}))


def test_only_comments_are_dropped_from_the_pages():
    def code(source):
        return "".join(
            "".join(text.split()) for kind, text in JavascriptLexer().get_tokens(source) if kind not in Comment
        )

    for path in STATIC.rglob("*.js"):
        assert code(without_comments(path.read_text())) == code(path.read_text()), path


def test_any_change_makes_a_new_edition_and_no_style_sheet_needs_listing(tmp_path):
    page = '<html lang="en"><link rel="stylesheet" href="/static/z.css">\n<script type="module"></script></head>'
    names = {Edition(write(tmp_path, {"index.html": page, "z.css": "z {}"}), forms).name for forms in (b"{}", b"[]")}
    for change in ({"new/module.js": "1;"}, {"new/module.js": "2;"}, {"new/a.css": "a {}"}):
        names.add((edition := Edition(write(tmp_path, change), b"{}")).name)
    assert len(names) == 5
    assert b"<style>z {}\na {}</style>" in edition.page.body


def test_a_patch_leads_to_the_very_same_json():
    rng, keys = Random(0), ["a", "b", "in", "keys", "length", "__proto__", "constructor", "é"]

    def anything(depth):
        kind = rng.randrange(3 if depth else 1)
        if kind == 1:
            return [anything(depth - 1) for _ in range(rng.randrange(5))]
        if kind == 2:
            return {key: anything(depth - 1) for key in rng.sample(keys, rng.randrange(6))}
        return rng.choice([None, True, False, 0, 1, 0.5, "", "long enough to be worth keeping " * 3])

    def changed(value):
        if rng.random() < 0.1:
            return anything(2)
        if isinstance(value, list):
            return [changed(item) for item in value if rng.random() < 0.9] + [anything(1)] * (rng.random() < 0.2)
        if isinstance(value, dict):
            order = rng.sample(keys, len(keys)) if rng.random() < 0.3 else value
            return {key: changed(value.get(key)) for key in order if key in value or rng.random() < 0.2}
        return value

    def text(value):
        return json.dumps(value, separators=(",", ":"), ensure_ascii=False)

    pairs = [(text(old), text(changed(old))) for old in (anything(4) for _ in range(500))]
    cases = [(old, patch_between(old.encode(), new.encode()).decode()) for old, new in pairs]
    printed = node(f"""import {{ patched }} from "{(STATIC / "core/connection/patches.js").as_uri()}";
      for (const [old, patch] of {json.dumps(cases)})
        console.log(JSON.stringify(patched(JSON.parse(old), JSON.parse(patch))));""")
    assert printed.splitlines() == [new for _, new in pairs]


def test_a_patch_holds_only_what_changed():
    old = b'{"log":["%b"],"kira":{"name":"Kira of the Nine Lanterns","stealth":4}}' % (b"long " * 9)
    assert patch_between(old, old.replace(b"4", b"3")) == b'{"in":{"kira":{"in":{"stealth":[3]}}}}'
