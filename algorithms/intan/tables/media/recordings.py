"""A sound file as a row."""

import io
import re
from collections.abc import Iterable

import numpy as np
import soundfile

from intan.arrays import Floats
from intan.messages import Refusal, phrase
from intan.methods.speech import cepstra
from intan.tables.media.medium import NOT_A_RECORDING, RECORDING, Decoder, Item
from intan.tables.options import ReadingOptions
from intan.tables.table import FRAMES, frames_as_bytes

MOST_SECONDS = 30
RATES = (4_000, 384_000)
MOST_SAMPLES = 25_000_000  # Over all channels.
# libsndfile reads what is left of a cut WAV, and only logs the two lengths.
# A WAV that was streamed declares ten digits, which is no damage.
_DECLARED_AND_FOUND = re.compile(r"^data : (\d{1,9}) \(should be (\d+)\)", re.MULTILINE)

CUT_SHORT = phrase("media_cut_short", "The recording is damaged: its end is missing.")
TOO_LONG = phrase("media_too_long", "The recording lasts over {seconds} seconds. Cut it to one word.")
ODD_RATE = phrase("media_odd_rate", "The sample rate must be from {low} to {high} Hz.")


def decoder(options: ReadingOptions, contents: Iterable[bytes]) -> Decoder:
    return Decoder(cepstra.feature_names(), _decode, {})


def _decode(content: bytes) -> Item:
    samples, rate = _samples(content)
    sound = cepstra.standard_sound(samples, rate)
    frames = cepstra.cepstra(sound)
    course = cepstra.fixed_length(frames - frames.mean(axis=0))
    playable = io.BytesIO()
    soundfile.write(playable, 0.9 * sound, cepstra.RATE, "PCM_16", format="WAV")
    return Item(
        features=cepstra.fixed_length(frames).round(4),
        attachments={RECORDING: playable.getvalue(), FRAMES: frames_as_bytes(frames)},
        signature=course / (np.linalg.norm(course) or 1),
        traits=np.append(cepstra.voice_traits(sound), np.log(np.abs(samples).max())),
    )


def _samples(content: bytes) -> tuple[Floats, int]:
    try:
        with soundfile.SoundFile(io.BytesIO(content)) as file:
            rate, lengths = file.samplerate, _DECLARED_AND_FOUND.search(file.extra_info)
            if not RATES[0] <= rate <= RATES[1]:
                raise Refusal(ODD_RATE(low=RATES[0], high=RATES[1]))
            if lengths and int(lengths[2]) < 0.99 * int(lengths[1]):
                raise Refusal(CUT_SHORT())
            most = min(MOST_SECONDS * rate, MOST_SAMPLES // file.channels)
            samples = file.read(most + 1)
    except soundfile.SoundFileError:
        raise Refusal(NOT_A_RECORDING()) from None
    if len(samples) > most:
        raise Refusal(TOO_LONG(seconds=most // rate))
    if not (np.abs(samples) <= np.finfo(np.float32).max).all():
        raise Refusal(NOT_A_RECORDING())
    return samples, rate
