"""What a factorization needs round its formulas: settings, starts, and a record of the run."""
