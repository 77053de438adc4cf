"""Running a scene in an engine, and saying what its bodies did."""
