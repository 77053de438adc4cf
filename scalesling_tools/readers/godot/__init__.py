"""Godot 3 and 4 scenes."""
