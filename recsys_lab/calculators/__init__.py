"""From the settings to the core's results, and what several calculators share."""
