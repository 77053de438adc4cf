"""From the faults that the rules see to a level's findings and outcome. Start with `policy`."""
