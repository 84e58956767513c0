"""Segments: choosing the most useful division, and what each part is worth."""
