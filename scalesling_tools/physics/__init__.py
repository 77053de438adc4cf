"""Statics, simulation, and the inspection that takes each measurement of a level once."""
