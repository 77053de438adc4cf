"""Reports as text, in the formats of CI, and as pictures."""
