"""Everything that reads, including the live streams."""
