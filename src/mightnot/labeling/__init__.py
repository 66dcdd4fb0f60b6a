"""The weak labeller."""
