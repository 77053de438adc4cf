"""JavaScript and TypeScript to nodes. The code is parsed, and never run."""
