"""The server's settings, connections and addresses, and the files of the pages."""
