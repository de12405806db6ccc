"""The stored projection of every event, which is searched and fed to programs."""
