"""What a rule is written with."""
