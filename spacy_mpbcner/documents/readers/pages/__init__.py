"""Printed pages, from a PDF or a picture: lines and where they stand, joined into paragraphs."""
