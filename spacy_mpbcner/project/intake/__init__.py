"""Bring documents into a project, and labels that were made elsewhere."""
