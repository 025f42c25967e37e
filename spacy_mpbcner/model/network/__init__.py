"""The back end that runs on torch, and trains. It imports no spaCy."""
