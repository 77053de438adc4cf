"""Settling a level in the game's own engine, with none of our aids."""
