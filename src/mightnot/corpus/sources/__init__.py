"""The public data sets, one a file."""
