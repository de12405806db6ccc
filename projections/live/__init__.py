"""An encounter as it stands, for one audience."""
