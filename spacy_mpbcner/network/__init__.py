"""The model, in torch alone. Nothing here imports spaCy."""
