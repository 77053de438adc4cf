"""The native level, in YAML or JSON."""
