"""What a scene holds of its map, guards and cues."""
