"""Playing a level in the game itself."""
