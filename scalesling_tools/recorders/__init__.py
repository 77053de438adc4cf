"""Starting a game, so that it records its own level. Only `--run` comes here."""
