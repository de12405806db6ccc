"""The recap's own phrases for effects, by subject."""
