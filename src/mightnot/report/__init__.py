"""HTML reports, made from results files alone."""
