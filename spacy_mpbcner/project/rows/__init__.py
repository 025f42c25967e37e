"""The user's own table in a project: its columns, each document's rows, and what they teach."""
