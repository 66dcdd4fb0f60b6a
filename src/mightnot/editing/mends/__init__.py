"""Rules that mend the words around an edit, for the teacher and for models with no rewriter to learn them."""
