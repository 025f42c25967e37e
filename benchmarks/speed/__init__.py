"""Our pipelines and spaCy's, timed in one run. docs/speed.md has the method."""
