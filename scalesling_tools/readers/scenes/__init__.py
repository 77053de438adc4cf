"""What the readers of an editor's scenes share."""
