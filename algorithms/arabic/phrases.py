from algorithms.messages import phrase

NO_SHAPING = phrase(
    "arabic_no_shaping",
    "This server cannot join Arabic letters, because the FriBiDi library is missing. "
    "On Debian or Ubuntu, install libfribidi0 and restart IntAn.",
)
NOT_A_FONT = phrase("arabic_not_a_font", "The font cannot be opened. Use a TrueType or OpenType file.")
NO_ARABIC = phrase("arabic_font_without_letters", "The font has no Arabic letters. Use the font of the page.")
NO_PRINT = phrase("arabic_no_print", "No lines of print were found on the page.")
TOO_MANY_LINES = phrase(
    "arabic_too_many_lines", "The page has more than {limit} lines. Cut it into parts and read each."
)
POOR_FIT = phrase(
    "arabic_poor_fit",
    "The font fits {poor} of {lines} lines poorly, so expect mistakes there. "
    "Check that it is the font of the page, and that the lines are level and do not touch.",
)
