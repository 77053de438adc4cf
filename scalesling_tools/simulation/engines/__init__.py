"""One adapter for each engine. No engine object leaves this package."""
