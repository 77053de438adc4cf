"""One module per rule. A rule turns measurements into findings; its docstring is its manual page."""
