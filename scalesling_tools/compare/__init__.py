"""Comparing two versions of a game's levels, for `scalesling diff`."""
