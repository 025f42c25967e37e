"""The prototype verifier, which reads one span at a time in its context."""
