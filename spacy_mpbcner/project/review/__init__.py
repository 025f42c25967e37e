"""What the user sees of a project, and what they take from it."""
