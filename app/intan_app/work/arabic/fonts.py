"""The installed fonts that can be chosen by name. Nothing here opens one."""

import os
from pathlib import Path

from intan.messages import Refusal, phrase
from intan.methods.arabic.results import NO_SHAPING

NO_FONTS = phrase(
    "arabic_no_fonts",
    "This server has none of the Arabic fonts that IntAn knows, so upload the page's font. "
    "On Debian or Ubuntu, the package fonts-noto-core provides some.",
)
FONT_NOT_INSTALLED = phrase(
    "arabic_font_not_installed",
    "The font {name:q} is not installed on this server. Choose {fonts:orq}, or upload the font's file.",
)


FILES = {
    "Noto Naskh Arabic": ("NotoNaskhArabic-Regular.ttf", "NotoNaskhArabic[wght].ttf"),
    "Noto Sans Arabic": ("NotoSansArabic-Regular.ttf", "NotoSansArabic[wdth,wght].ttf"),
    "DejaVu Sans": ("DejaVuSans.ttf",),
    "Noto Kufi Arabic": ("NotoKufiArabic-Regular.ttf",),
    "KacstOne": ("KacstOne.ttf",),
    "Amiri": ("Amiri-Regular.ttf",),
    "Arial": ("Arial.ttf", "arial.ttf"),
    "Tahoma": ("Tahoma.ttf", "tahoma.ttf"),
    "Times New Roman": ("Times New Roman.ttf", "Times_New_Roman.ttf", "times.ttf"),
}
FOLDERS = (
    "/usr/share/fonts",
    "/usr/local/share/fonts",
    "~/.local/share/fonts",
    "/System/Library/Fonts",
    "/Library/Fonts",
    "~/Library/Fonts",
)


def installed() -> dict[str, Path]:
    walks = (os.walk(Path(folder).expanduser()) for folder in FOLDERS)
    folders = {file: folder for walk in walks for folder, _, files in walk for file in files}
    return {
        name: Path(folders[file], file) for name, files in FILES.items() for file in files if file in folders
    }


def named(name: str | None) -> tuple[str, Path]:
    """By default the first that is installed."""
    fonts = installed()
    if not fonts:
        raise Refusal(NO_FONTS(), "font")
    name = name or next(iter(fonts))
    if name not in fonts:
        raise Refusal(FONT_NOT_INSTALLED(name=name, fonts=list(fonts)), "font")
    return name, fonts[name]


def can_join_letters() -> bool:
    from PIL import features

    return bool(features.check("raqm"))


def require_joining() -> None:
    if not can_join_letters():
        raise Refusal(NO_SHAPING())
