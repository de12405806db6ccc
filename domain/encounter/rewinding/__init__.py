"""Undo, redo and amend."""
