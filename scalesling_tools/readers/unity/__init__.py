"""Unity scenes, saved as text."""
