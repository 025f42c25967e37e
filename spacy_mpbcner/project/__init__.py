"""A labelling project: its store, and the intake, learner and review that work on it."""
