"""The systems that ours is compared with. docs/accuracy.md says how each is set up."""
