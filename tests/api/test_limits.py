from services.limits import REQUEST_VALUES


def test_a_request_is_limited_in_values_and_commas_in_text_are_none(gate):
    assert gate.refused("POST", "/commands", {"type": "hide", "actors": [0] * REQUEST_VALUES}) == (413, "too_large")
    assert "20,000 values" in gate.detail
    assert gate.refused("POST", "/commands", {"type": "note", "text": '",[{' * REQUEST_VALUES})[0] == 422
    assert gate.refused("POST", "/commands", content=b'{"text": "' + b"," * 10 * REQUEST_VALUES + b"\\")[0] == 422
