"""Each game's rules, and the commands that they share."""
