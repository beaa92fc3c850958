"""How the formulas run on 100,000 ratings: rows, pairs, batches and the top k."""
