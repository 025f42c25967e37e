"""From the entities of a document to its mentions, and from those to the sheets."""
