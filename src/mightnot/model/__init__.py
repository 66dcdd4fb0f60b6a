"""The Model class and its result records."""
