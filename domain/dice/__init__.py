"""Pools, rolls and contests, in any game."""
