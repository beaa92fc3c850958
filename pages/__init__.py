"""One module for each lesson. `lesson(view)` chooses inputs, calls the core and lays out the result."""
