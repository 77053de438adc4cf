"""The project's files: one walk, recorded reads, texts that stand in for a trial, kept results, and safe writes."""
