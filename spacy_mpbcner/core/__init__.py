"""Entities, windows, overlap rules and scoring, in plain Python."""
