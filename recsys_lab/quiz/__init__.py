"""Practice: the question bank, progress and the mock exam."""
