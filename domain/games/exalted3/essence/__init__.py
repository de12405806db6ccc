"""Motes, Willpower, Excellencies, Charms and the anima."""
