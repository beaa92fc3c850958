"""Practice: the question bank, progress, the mock exam and worksheets."""
