"""From a text to its entities, in NumPy: prepare, collate, a back end's score, decode."""
