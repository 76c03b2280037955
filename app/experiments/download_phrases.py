from algorithms.messages import phrase

TOO_LARGE_FOR_EXCEL = phrase(
    "download_too_large_for_excel",
    "This table is too large for a workbook, which takes at most {cells} cells here. Download it as CSV.",
)
