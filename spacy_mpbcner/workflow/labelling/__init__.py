"""Join a labelling project to processes, pipelines and output files."""
