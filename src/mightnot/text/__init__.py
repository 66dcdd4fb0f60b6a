"""Tokens, sentences and edits."""
