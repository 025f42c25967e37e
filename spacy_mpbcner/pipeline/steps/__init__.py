"""What each component does to a text, with no spaCy or Thinc. The components wrap these."""
