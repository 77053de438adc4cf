"""A level's report: its verdict, with the measurements and tables that go with it."""
