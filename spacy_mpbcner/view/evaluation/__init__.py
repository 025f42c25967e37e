"""The report and the plots that show how good a model is."""
