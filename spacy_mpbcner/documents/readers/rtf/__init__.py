"""RTF, which is turned into a .docx, so that the rules of the Word reader hold for it."""
