"""Tracing the bodies of a running game to the numbers that they came from."""
