"""“Previously…”: an encounter told as a story, from its effects and in fixed phrases."""
