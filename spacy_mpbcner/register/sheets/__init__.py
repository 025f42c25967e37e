"""The register as people get it: a workbook, a CSV file, or tables on a page."""
