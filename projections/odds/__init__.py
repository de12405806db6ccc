"""Exact chances, for previews and for the ways out of a place."""
