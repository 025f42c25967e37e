"""The recipe of the model that tells a table's headers from its data."""
