from algorithms.messages import phrase

NO_CLUSTERS = phrase(
    "clusters_none_to_export",
    "There are no clusters to export: no clustering run of this experiment is done.",
)
TOO_LARGE_FOR_EXCEL = phrase(
    "clusters_too_large_for_excel",
    "This table is too large for a workbook, which takes at most {cells} cells here. Download it as CSV.",
)
