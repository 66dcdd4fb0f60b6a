"""Words, sentences and the lexicon."""
