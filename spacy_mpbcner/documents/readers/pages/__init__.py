"""Printed pages, from a PDF or a picture: their lines, made into paragraphs and tables."""
