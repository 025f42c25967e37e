"""Rules, repeats, short names and columns: what is marked besides the model's spans."""
