"""Methods that work on recordings."""

from intan.catalogue.entry import Entry
from intan.catalogue.growth import Growth
from intan.catalogue.parameters import Choice, Integer
from intan.messages import N_

ENTRIES = (
    Entry(
        key="dtw",
        task="classification",
        name=N_("Time warping (DTW)"),
        estimator="intan.methods.speech.warping:DTWClassifier",
        idea=N_("Stretches a recording in time to fit each known one, and answers by the best fits."),
        wins=N_("Words spoken at different speeds, new voices, and few recordings of each word."),
        loses=N_("Thousands of recordings, since every answer is compared with all of them."),
        origin="published",
        citation="Sakoe and Chiba (1978); the cosine and the scoring of a class are IntAn's choices",
        parameters=(
            Integer(
                name="n_neighbors",
                title=N_("Neighbours"),
                help=N_("A word is scored by this many of its nearest recordings."),
                default=5,
                low=1,
                high=1000,
            ),
            Choice(
                name="frame_distance",
                title=N_("Distance between frames"),
                help=N_("The cosine depends less on the voice and the microphone."),
                default="cosine",
                choices={"cosine": N_("Cosine"), "euclidean": N_("Euclidean")},
            ),
        ),
        search_space={"n_neighbors": (1, 3, 5, 10)},
        scaling="none",
        capabilities=frozenset({"sequences"}),
        max_rows=10_000,
        advice=lambda meta: (
            N_("Allows for words spoken faster or slower.")
            if meta.source == "recordings" and meta.rows <= 2_000
            else None
        ),
        cost=Growth(0.01, 10, rows=2, columns=0),
    ),
)
