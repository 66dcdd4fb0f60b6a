"""Public data and prepared corpora."""
