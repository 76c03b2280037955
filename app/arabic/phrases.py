from algorithms.messages import phrase

NO_FONTS = phrase(
    "arabic_no_fonts",
    "This server has none of the Arabic fonts that IntAn knows, so upload the page's font. "
    "On Debian or Ubuntu, the package fonts-noto-core provides some.",
)
FONT_NOT_INSTALLED = phrase(
    "arabic_font_not_installed",
    "The font {name:q} is not installed on this server. Choose {fonts:orq}, or upload the font's file.",
)
TOO_LARGE = phrase("arabic_file_too_large", "The file is larger than the limit of {megabytes} MB.")
NO_TEXT = phrase("arabic_no_text", "Give some Arabic text to print.")
