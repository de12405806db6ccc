"""Everything that reads or follows."""
