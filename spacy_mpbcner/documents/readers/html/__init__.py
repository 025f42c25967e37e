"""Web pages, saved as HTML or as one MHT file. No script runs, and nothing is fetched."""
