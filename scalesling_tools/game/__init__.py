"""The running game: starting it, the session that drives it, and what it did with each level."""
