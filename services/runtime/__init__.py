"""What commands and queries run on: callers, threads, caches and the projection's follower."""
