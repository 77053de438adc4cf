"""From what was named to level files, each with its config."""
