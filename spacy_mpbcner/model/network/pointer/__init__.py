"""MPBCNER's boundary branch, fusion and pointer, with their loss."""
