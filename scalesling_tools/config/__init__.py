"""scalesling.yaml, and the presets."""
