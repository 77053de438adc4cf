"""Simulation. The only importer of pymunk; no engine object leaves this package."""
