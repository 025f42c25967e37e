"""Learn while the user labels. It decides what is due, and is handed what makes the models."""
