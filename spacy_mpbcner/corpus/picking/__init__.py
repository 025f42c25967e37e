"""Choose the texts that are most worth labelling."""
