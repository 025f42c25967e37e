"""From text to the character graph that the boundary branch reads."""
