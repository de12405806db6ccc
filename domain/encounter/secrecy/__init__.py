"""What the table knows, and the cutting of everything down to that."""
