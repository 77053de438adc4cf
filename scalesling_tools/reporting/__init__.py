"""Renderers. They return text and never print."""
