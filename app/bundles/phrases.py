from algorithms.messages import phrase

NOT_FINISHED = phrase("bundle_not_finished", "Only an experiment that is done can be exported as a bundle.")
NOT_A_BUNDLE = phrase(
    "not_a_bundle", "This is not a bundle exported by IntAn, or it is damaged. Nothing was imported."
)
BUNDLE_NEWER = phrase("bundle_newer", "This bundle was made by a newer IntAn. Upgrade IntAn to import it.")
BUNDLE_TOO_LARGE = phrase(
    "bundle_too_large", "Unpacked, the bundle is over the limit of {limit} bytes (INTAN_MAX_UPLOAD_BYTES)."
)
BUNDLE_TOO_MANY_CELLS = phrase(
    "bundle_too_many_cells",
    "Together, the bundle's tables are over the limit of {limit} cells (INTAN_MAX_CELLS).",
)
RESULTS_IMPORTED = phrase(
    "results_imported",
    "These results came in a bundle and were not computed on this server. "
    "To check them, repeat the experiment.",
)
RESULTS_RECOMPUTED = phrase(
    "results_recomputed",
    "This server reads or splits the bundle's table differently from the one that made it, "
    "so the results were computed anew.",
)
METHODS_LEFT_OUT = phrase(
    "bundle_methods_left_out",
    "The bundle also had methods that are not in this server's catalogue: {names:q}.",
)
