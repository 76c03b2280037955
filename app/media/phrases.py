from algorithms.messages import counted, phrase

NOT_A_RECORDING = phrase(
    "media_not_a_recording", "The file is damaged, or is not a WAV, FLAC, OGG, MP3 or AIFF recording."
)
NOT_A_PICTURE = phrase(
    "media_not_a_picture", "The file is damaged, or is not a PNG, JPEG, BMP, GIF, TIFF, WebP or PGM picture."
)
CUT_SHORT = phrase("media_cut_short", "The recording is damaged: its end is missing.")
DAMAGED_IN_ZIP = phrase("media_damaged_in_zip", "The file is damaged and cannot be unpacked.")
TOO_LONG = phrase("media_too_long", "The recording lasts over {seconds} seconds. Cut it to one word.")
ODD_RATE = phrase("media_odd_rate", "The sample rate must be from {low} to {high} Hz.")
TOO_MANY_PIXELS = phrase(
    "media_too_many_pixels", "The picture has over {millions} million pixels. Scale it down."
)
TOO_LARGE = phrase("media_too_large", "The file is larger than {megabytes} MB.")
LOCKED = phrase("media_locked", "The zip is locked with a password. Pack it again without one.")
SKIPPED = counted(
    "media_skipped", "Skipped {count} file: {names:q}. {cause}", "Skipped {count} files: {names:q}. {cause}"
)
NOTHING_USABLE = phrase("media_nothing_usable", "No file in the zip can be used. {skipped}")
TWO_LEVELS = phrase(
    "media_two_levels",
    "The folders lie within one another. Those such as {classes:q} were taken for the classes; "
    "if that is wrong, choose another target and group.",
)
NO_SPEAKERS = phrase(
    "media_no_speakers",
    "The names do not tell two or more speakers apart, so the results hold only for voices that are in this "
    "table. To test on new voices, begin each file's name with its speaker, as in yes/anna_1.wav.",
)
NEEDS_RECORDINGS = phrase("media_needs_recordings", "The model recognises recordings, not pictures.")
NEEDS_PICTURES = phrase("media_needs_pictures", "The model recognises pictures, not recordings.")
