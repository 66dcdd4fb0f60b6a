"""Weak labels and edit pairs."""
