"""The portable archive for Windows. Build it with `python -m bundle`."""
