"""The Encounter aggregate: how a command is recorded, undone and amended, and what the table is told."""
