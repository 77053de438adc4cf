"""Playing a level, and the search for a win."""
