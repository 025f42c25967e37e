"""Choose what to label next."""
