from algorithms.messages import phrase

SILENT = phrase("speech_silent", "The recording is silent.")
TOO_SHORT = phrase("speech_too_short", "The recording is too short to hold a word.")
NEEDS_RECORDINGS = phrase(
    "speech_needs_recordings",
    "Time warping compares the recordings themselves. Give it a recording, or a zip of them, not features.",
)
