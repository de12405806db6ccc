"""What Footfall sends to other systems. Play never waits for any of it."""
