"""Running the rules over a level: waivers, the baseline, hints and tables."""
