"""Texts with their entities, as HTML that needs no network."""
