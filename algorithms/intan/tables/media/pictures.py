"""A picture file as a row."""

import io
from collections.abc import Iterable
from contextlib import suppress
from functools import partial

import numpy as np
from PIL import Image, ImageOps

from intan.arrays import Floats
from intan.messages import Refusal, phrase
from intan.methods.pictures import features
from intan.tables.media.medium import NOT_A_PICTURE, PICTURE, Decoder, Item
from intan.tables.options import ReadingOptions

FORMATS = ("PNG", "JPEG", "BMP", "GIF", "TIFF", "WEBP", "PPM")
MOST_PIXELS = 25_000_000
WORKING_SIDE = 1024
SHOWN_SIDE = 80

TOO_MANY_PIXELS = phrase(
    "media_too_many_pixels", "The picture has over {millions} million pixels. Scale it down."
)


def decoder(options: ReadingOptions, contents: Iterable[bytes]) -> Decoder:
    shapes, papers = options.picture_features == "shapes", []
    for content in contents:
        with suppress(Refusal):
            papers.append(features.light_paper(greys(content)))
    decode = partial(_decode, shapes=shapes, others=features.usual_paper(papers))
    return Decoder(
        features.SHAPE_NAMES if shapes else features.PIXEL_NAMES, decode, {"picture_features": "pixels"}
    )


def _decode(content: bytes, *, shapes: bool, others: float) -> Item:
    grey = greys(content)
    ink = features.character(grey, others)
    pixels = features.pixel_features(ink).round(3)
    shown, png = Image.fromarray((255 * grey).round().astype(np.uint8)), io.BytesIO()
    shown.thumbnail((SHOWN_SIDE, SHOWN_SIDE))
    shown.save(png, "PNG")
    row = features.shape_features(ink) if shapes else pixels
    return Item(row, {PICTURE: png.getvalue()}, pixels, features.hand_traits(ink))


def greys(content: bytes, longest_side: int = WORKING_SIDE) -> Floats:
    """From 0 for black to 1 for white, and upright."""
    too_large = Refusal(TOO_MANY_PIXELS(millions=MOST_PIXELS // 1_000_000))
    try:
        with Image.open(io.BytesIO(content), formats=FORMATS) as opened:
            if opened.width * opened.height > MOST_PIXELS:
                raise too_large
            picture = _flattened(ImageOps.exif_transpose(opened))
    except (Refusal, Image.DecompressionBombError):
        raise too_large from None
    except (OSError, ValueError, SyntaxError, EOFError, TypeError):
        raise Refusal(NOT_A_PICTURE()) from None
    picture.thumbnail((longest_side, longest_side), Image.Resampling.BOX)
    return np.asarray(picture, dtype=np.float64) / 255


def _flattened(picture: Image.Image) -> Image.Image:
    if picture.mode.startswith(("I", "F")):  # Pillow would clip these at 255.
        deep = np.nan_to_num(np.asarray(picture, dtype=np.float32), posinf=0).clip(0)
        return Image.fromarray((deep / (deep.max() or 1) * 255).round().astype(np.uint8))
    if not picture.has_transparency_data:
        return picture.convert("L")
    grey, opacity = picture.convert("RGBA").convert("LA").split()
    on_white = Image.composite(grey, Image.new("L", picture.size, "white"), opacity)
    white_ink = np.ptp(np.asarray(on_white)) < 255 * features.LEAST_CONTRAST
    return opacity if white_ink else on_white
