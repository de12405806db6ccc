from tests.browser.firefox import firefox
from tests.browser.scenes import types
from tests.support.processes import eventually


def test_in_firefox_she_plays_exports_and_stays_live(gate, tmp_path):
    with firefox(tmp_path) as tab:
        tab.goto(f"{gate.url}/#token={gate.token}")
        for control in ("On the phones", "Kira", "Hide"):
            tab.tap(control)
        tab.says("to go unseen")
        tab.tap("Roll")
        eventually(lambda: types(gate, 3) == ["hide_attempted"])
        tab.says("#4")
        tab.tap("More")
        tab.tap("Export")
        eventually(lambda: [file.read_bytes() for file in tmp_path.glob("*.jsonl")] == [gate.export()])
        gate.note("Still here")
        tab.says("Still here")
        assert tab.errors == []
