"""Reading one value, and describing it as JSON Schema."""
