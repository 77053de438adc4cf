"""Our own run, in pymunk, on which every verdict rests."""
