"""The model, which knows no spaCy: its engine, graph, two back ends and pre-trained weights."""
