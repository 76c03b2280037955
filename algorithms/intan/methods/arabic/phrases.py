from intan.messages import phrase

NO_SHAPING = phrase(
    "arabic_no_shaping",
    "This server cannot join Arabic letters, because the FriBiDi library is missing. "
    "On Debian or Ubuntu, install libfribidi0 and restart IntAn.",
)
POOR_FIT = phrase(
    "arabic_poor_fit",
    "The font fits {poor} of {lines} lines poorly, so expect mistakes there. "
    "Check that it is the font of the page, and that the lines are level and do not touch.",
)
