"""A sound file as a row."""

import io
import re

import numpy as np
import soundfile

from algorithms.arrays import Floats
from algorithms.messages import Refusal
from algorithms.speech import cepstra
from app.media import phrases
from app.media.medium import RECORDING, Decoder, Item
from app.tables.options import ReadingOptions
from app.tables.table import FRAMES, frames_as_bytes

MOST_SECONDS = 30
RATES = (4_000, 384_000)
MOST_SAMPLES = 25_000_000  # Over all channels.
# libsndfile reads what is left of a cut WAV, and only logs the two lengths.
# A WAV that was streamed declares ten digits, which is no damage.
_DECLARED_AND_FOUND = re.compile(r"^data : (\d{1,9}) \(should be (\d+)\)", re.MULTILINE)


def decoder(options: ReadingOptions) -> Decoder:
    return Decoder(cepstra.feature_names(), _decode, {})


def _decode(content: bytes) -> Item:
    sound = cepstra.standard_sound(*_samples(content))
    frames = cepstra.cepstra(sound)
    playable = io.BytesIO()
    soundfile.write(playable, 0.9 * sound, cepstra.RATE, "PCM_16", format="WAV")
    return Item(
        features=cepstra.fixed_length(frames).round(4),
        attachments={RECORDING: playable.getvalue(), FRAMES: frames_as_bytes(frames)},
        signature=cepstra.fixed_length(frames - frames.mean(axis=0)),  # The mean is mostly the voice.
    )


def _samples(content: bytes) -> tuple[Floats, int]:
    try:
        with soundfile.SoundFile(io.BytesIO(content)) as file:
            rate, lengths = file.samplerate, _DECLARED_AND_FOUND.search(file.extra_info)
            if not RATES[0] <= rate <= RATES[1]:
                raise Refusal(phrases.ODD_RATE(low=RATES[0], high=RATES[1]))
            if lengths and int(lengths[2]) < 0.99 * int(lengths[1]):
                raise Refusal(phrases.CUT_SHORT())
            most = min(MOST_SECONDS * rate, MOST_SAMPLES // file.channels)
            samples = file.read(most + 1)
    except soundfile.SoundFileError:
        raise Refusal(phrases.NOT_A_RECORDING()) from None
    if len(samples) > most:
        raise Refusal(phrases.TOO_LONG(seconds=most // rate))
    if not (np.abs(samples) <= np.finfo(np.float32).max).all():
        raise Refusal(phrases.NOT_A_RECORDING())
    return samples, rate
