"""OFD, which is drawn again as a PDF, so that all that the PDF reader does holds for it."""
