"""Drafting a config from sample levels."""
