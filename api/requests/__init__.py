"""What every route needs, to read a request and to answer it."""
