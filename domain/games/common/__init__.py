"""The commands and rules that both games share."""
