"""The XML of Science Birds."""
