"""Request headers that can be written in more than one way."""

NOTE = {"type": "note", "text": "A bell"}


def test_the_first_preference_wins(gate):
    minimal = {
        "return=representation, return=minimal": False,
        "return=minimal, return=representation": True,
        'wait=5, Return = "minimal"; why=none': True,
        'other="a, return=minimal, b"': False,
        "other; return=minimal": False,
    }
    assert {
        prefer: "state" not in gate.post("/commands", NOTE, headers={"Prefer": prefer}) for prefer in minimal
    } == minimal


def test_a_key_is_the_same_in_quotes(gate):
    def version(key):
        return gate.note(headers={"Idempotency-Key": key})["version"]

    keys = ['"k1"', "k1", r'"a\"b"', 'a"b', '"k1', "x" * 255, f'"{"x" * 255}"']
    assert [version(key) for key in keys] == [4, 4, 5, 5, 6, 7, 7]
    seats = [gate.campaign.post("/seats", {"name": "Ann"}, headers={"Idempotency-Key": key}) for key in keys[:2]]
    assert seats[0]["id"] == seats[1]["id"]
    assert gate.refused("POST", "/commands", NOTE, headers={"Idempotency-Key": '""'}) == (422, "invalid_request")
