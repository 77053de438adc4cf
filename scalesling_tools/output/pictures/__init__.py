"""Pictures of levels, and the HTML report. Only `render` and `report` load this."""
