"""Map files from other programs, read into places and links. Start at `reading.py`."""
