"""A level as the running game built it."""
