"""What commands and queries run on: access, threads, caches, and the follower that keeps the history."""
