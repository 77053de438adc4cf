"""A game's files: finding its levels and configs, git, workers and saving. Nothing here prints."""
