"""The command line: the only layer that prints, reads the environment or picks an exit code."""
