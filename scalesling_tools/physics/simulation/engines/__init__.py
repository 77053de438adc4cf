"""The games' own engines: one adapter for each."""
