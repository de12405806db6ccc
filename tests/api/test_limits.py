from services.limits import REQUEST_VALUES
from tests.support.client import Client


def test_a_request_is_limited_in_values_and_commas_in_text_are_none(gate):
    assert gate.refused("POST", "/commands", {"type": "hide", "actors": [0] * REQUEST_VALUES}) == (413, "too_large")
    assert "20,000 values" in gate.detail
    assert gate.refused("POST", "/commands", {"type": "note", "text": '",[{' * REQUEST_VALUES})[0] == 422
    assert gate.refused("POST", "/commands", content=b'{"text": "' + b"," * 10 * REQUEST_VALUES + b"\\")[0] == 422


def until_refused(send):
    for sent in range(400):
        if (response := send(sent)).status_code == 429:
            return sent, response
        assert response.is_success, response.text
    raise AssertionError("It was never refused")


def test_a_seat_that_has_stored_its_share_of_text_gets_429_and_no_one_else_does(start):
    gate = Client(start().url).campaign().gate()
    player, note = gate.player("kira"), {"type": "note", "text": "🔔" * 10_000}
    sent, refusal = until_refused(lambda n: player.request("POST", "/commands", note, {"Idempotency-Key": str(n)}))
    assert 115 < sent < 130
    assert (refusal.json()["code"], gate.get()["version"]) == ("too_much_stored", 3 + sent)
    assert 60 <= int(refusal.headers["retry-after"]) <= 900
    assert player.post("/commands", note, headers={"Idempotency-Key": "0"})["event"]["version"] == 4
    elsewhere = gate.campaign.gate().but(token=player.token)
    assert elsewhere.refused("POST", "/commands", {"type": "hide", "actor": "kira"}) == (429, "too_much_stored")
    assert gate.player("kira").note()
    for _ in range(sent + 5):
        gate.post("/commands", note, view="table")


def test_proposing_and_withdrawing_count_as_storing(start):
    gate = Client(start().url).campaign().gate(approval=True)
    player = gate.player("kira")

    def propose_and_withdraw(n):
        proposed = player.request("POST", "/commands", {"type": "hide", "actor": "kira", "text": "🔔" * 10_000})
        if proposed.status_code != 202:
            return proposed
        return player.request("DELETE", f"/proposals/{proposed.json()['id']}")

    assert 100 < until_refused(propose_and_withdraw)[0] < 130
