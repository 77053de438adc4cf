"""From text to trees whose nodes know their places, and edits of those places. Nothing here knows what a level is."""
