"""Arguments, messages and progress."""
