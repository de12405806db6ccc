"""From a command to its event, its preview, or its wait."""
