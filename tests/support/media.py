"""Small generated recordings and pictures, and zips of them."""

import io
import zipfile
from itertools import product

import numpy as np
from PIL import Image, ImageDraw

from intan_app.views.demo.samples import say, wav


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def clip(word, voice="tenor", seed=0):
    return wav(say(word, voice, np.random.default_rng(seed)))


def clips(pattern="{word}/{voice}_{take}.wav", takes=2):
    spoken = product(("ai", "ia", "ou"), ("bass", "tenor", "alto"), range(1, takes + 1))
    return {
        pattern.format(word=word, voice=voice, take=take, number=len(voice) + ord(voice[0])): clip(
            word, voice, seed
        )
        for seed, (word, voice, take) in enumerate(spoken)
    }


def drawing(shape, seed=0):
    """A ring, a cup or a cross, black on white."""
    random = np.random.default_rng(seed)
    left, top, right, bottom = box = (np.array([12, 12, 52, 52]) + random.integers(-5, 6, 4)).tolist()
    picture = Image.new("L", (64, 64), "white")
    pen, width = ImageDraw.Draw(picture), int(random.integers(4, 8))
    if shape == "ring":
        pen.ellipse(box, outline="black", width=width)
    elif shape == "cup":
        pen.line([left, top, left, bottom, right, bottom, right, top], "black", width)
    else:
        pen.line(box, "black", width)
        pen.line([left, bottom, right, top], "black", width)
    return picture


def saved(picture, format="PNG", **options):
    content = io.BytesIO()
    picture.save(content, format, **options)
    return content.getvalue()


def drawings(each=6):
    shapes = product(("cross", "cup", "ring"), range(each))
    return {f"{shape}/{take}.png": saved(drawing(shape, seed)) for seed, (shape, take) in enumerate(shapes)}
