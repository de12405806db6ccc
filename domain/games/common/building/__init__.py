"""The commands and rules of the map, its guards and its cues."""
