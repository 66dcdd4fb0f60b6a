"""A module for each library that mightnot plugs into. None loads until it is imported by name."""
