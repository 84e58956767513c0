"""Which clusters of a candidate are real."""
