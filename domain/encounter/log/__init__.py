"""Events as they are stored and replayed."""
