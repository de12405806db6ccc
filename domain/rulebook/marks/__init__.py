"""The marks on a field's type, from which secrecy, renaming, reuse and the trackers follow."""
