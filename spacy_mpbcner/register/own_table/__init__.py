"""The user's table as a file: read as they keep it, and written again with our rows below."""
