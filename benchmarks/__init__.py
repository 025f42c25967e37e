"""Measurements on public corpora. None of this is installed with the package."""
