"""Running a layout in an engine, and saying what its bodies did."""
