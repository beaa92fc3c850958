"""The parts that pages are built from. They show numbers, and work none out."""
