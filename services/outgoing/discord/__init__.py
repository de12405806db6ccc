"""The table's log in a Discord channel, through a webhook that the storyteller pastes."""
