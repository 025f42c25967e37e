"""Whole jobs as plain functions, which the command line calls."""
