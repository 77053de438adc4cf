"""Repairs. Each is planned on the model, checked by the rules, and only then turned into edits of the text."""
