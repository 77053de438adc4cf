"""A game's own files, read through the `mapping` of its config."""
