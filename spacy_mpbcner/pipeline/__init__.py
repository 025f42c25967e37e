"""All that spaCy and Thinc see."""
