"""The Campaign aggregate."""
