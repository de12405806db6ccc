"""Prints the OpenAPI document, from which the pages' types are made."""

import json
from unittest.mock import MagicMock

from api.app import create_app

print(json.dumps(create_app(MagicMock()).openapi()))
