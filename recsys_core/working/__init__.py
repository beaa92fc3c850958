"""How a formula remembers its steps, and how they are written out."""
