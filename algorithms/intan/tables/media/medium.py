"""What the archive reader needs to know about a kind of file. Its libraries load only when one is read."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Literal

from intan.arrays import Floats
from intan.messages import Phrase, Refusal, phrase
from intan.tables.options import ReadingOptions

RECORDING, PICTURE = "recording", "picture"  # Kinds of attachment: a WAV and a PNG, both written by us.

NOT_A_RECORDING = phrase(
    "media_not_a_recording", "The file is damaged, or is not a WAV, FLAC, OGG, MP3 or AIFF recording."
)
NOT_A_PICTURE = phrase(
    "media_not_a_picture", "The file is damaged, or is not a PNG, JPEG, BMP, GIF, TIFF, WebP or PGM picture."
)
CONVERT = phrase("media_convert", "{format} files cannot be read. Convert them to {others:or}.")
NEEDS_RECORDINGS = phrase("media_needs_recordings", "The model recognises recordings, not pictures.")
NEEDS_PICTURES = phrase("media_needs_pictures", "The model recognises pictures, not recordings.")


@dataclass(frozen=True)
class Item:
    features: Floats
    attachments: dict[str, bytes]
    signature: Floats  # Numbers that tell more about what was said or written than about by whom.
    traits: Floats  # And those that tell more about by whom.


@dataclass(frozen=True)
class Decoder:
    feature_names: list[str]
    decode: Callable[[bytes], Item]  # Raises a Refusal for a file of no use.
    guesses: dict[str, str]


@dataclass(frozen=True)
class Medium:
    source: Literal["recordings", "pictures"]
    suffixes: tuple[str, ...]
    unreadable: tuple[str, ...]  # Common suffixes of this medium that our libraries cannot decode.
    convert_to: tuple[str, ...]
    class_column: str
    group_column: str
    foreign: Phrase
    wanted: Phrase  # By a model that was given the other medium.

    def decoder(self, options: ReadingOptions, contents: Iterable[bytes] = ()) -> Decoder:
        """``contents`` are some files of the same zip, which may settle what one alone leaves open."""
        return resolve_name(f"intan.tables.media.{self.source}:decoder")(options, contents)

    def claims(self, name: str) -> bool:
        return name.lower().endswith(self.suffixes + self.unreadable)

    def check_format(self, name: str) -> None:
        if name.lower().endswith(self.unreadable):
            raise Refusal(CONVERT(format=name.rpartition(".")[2].upper(), others=self.convert_to))


MEDIA = (
    Medium(
        "recordings",
        (".wav", ".wave", ".flac", ".ogg", ".opus", ".mp3", ".aif", ".aiff"),
        (".m4a", ".aac", ".mp4", ".3gp", ".amr", ".wma", ".webm", ".caf"),
        ("WAV", "FLAC"),
        "word",
        "speaker",
        NOT_A_RECORDING,
        NEEDS_RECORDINGS,
    ),
    Medium(
        "pictures",
        (".png", ".jpg", ".jpeg", ".bmp", ".gif", ".tif", ".tiff", ".webp", ".pbm", ".pgm", ".ppm"),
        (".heic", ".heif", ".svg", ".dcm", ".psd"),
        ("PNG", "JPEG"),
        "class",
        "writer",
        NOT_A_PICTURE,
        NEEDS_PICTURES,
    ),
)
