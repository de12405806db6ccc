"""Hiding, sneaking and searching, and what is done from hiding."""
