"""Initiative, turns, attacks and damage."""
