"""Documents, their passages, the types and the marks, in one SQLite file. All SQL is here."""
