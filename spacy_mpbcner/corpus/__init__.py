"""File formats, sampling and checks."""
