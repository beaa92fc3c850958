"""What the lessons share: widgets, charts, link state, files and the launcher."""
