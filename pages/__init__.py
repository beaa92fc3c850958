"""One module a lesson. `lesson(view)` chooses inputs, calls the core and lays out the result."""
