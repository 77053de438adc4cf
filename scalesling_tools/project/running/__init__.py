"""Checking, fixing or drawing many levels."""
