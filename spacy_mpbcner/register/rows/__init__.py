"""The user's own table: rows learned from those that they filled in, in plain Python and NumPy."""
