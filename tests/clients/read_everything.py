"""Calls the generated functions that it is given, and checks that each makes sense of its whole answer."""

import importlib
import json
import os
import sys

from footfall_client import AuthenticatedClient

url, calls = sys.argv[1], json.loads(sys.argv[2])
client = AuthenticatedClient(url, token=os.environ["FOOTFALL_TOKEN"], raise_on_unexpected_status=True)
for module, arguments in calls:
    answer = importlib.import_module(f"footfall_client.api.{module}").sync_detailed(client=client, **arguments)
    assert answer.status_code == 200, (module, answer.content)
    if hasattr(answer.parsed, "to_dict"):
        assert answer.parsed.to_dict() == json.loads(answer.content), module
    else:
        read = answer.parsed.encode() if isinstance(answer.parsed, str) else answer.parsed.payload.read()
        assert read == answer.content, module
    print(module)
