"""Questions that only the user can answer, and the verdict that waits for the answers.

They are kept among the notices of the splits, so that every later verdict on those splits has them.
"""

from collections.abc import Sequence
from dataclasses import replace

from intan.data import Finding, FindingCode
from intan.evaluation.results import Doubt, Verdict
from intan.messages import Message, Phrase, counted, phrase

Scores = tuple[float, float] | None  # The quick method's, with what is doubted and without it.

CLAIMS = ("winner", "tie")
# What ``plain_kfold`` ignores.
ABOUT_SPLITS = ("group", "copies", "repeats", "local", "order", "oversampled", "site")
ONLY_FLATTER = ("copies", "repeats", "order")  # Where no signal is found despite them, there is none.
SURE = 2.5  # Standard errors.

DOUBT = phrase("doubt", "{finding} {question}")
CHOSEN = phrase("protocol_chosen", "{reason}")
THEN = phrase("doubt_then", "{first} {second}")
RESTS_ON = counted(
    "verdict_rests_on",
    "The result rests mostly on {names:q} (a quick forest scores {whole} with it and {rest} without), "
    "so make sure that it is known before the class is.",
    "The result rests mostly on {names:q} (a quick forest scores {whole} with them and {rest} without), "
    "so make sure that they are known before the class is.",
)
HOLDS_WITHIN_SITES = phrase(
    "verdict_holds_within_sites",
    "The column {name:q} goes with the class, but the signal holds within its values (a quick forest scores "
    "{within} there and {whole} overall).",
)
RESTS_ON_FOR_NUMBERS = counted(
    "verdict_value_rests_on",
    "The result rests mostly on {names:q} (a quick forest has R² {whole} with it and {rest} without), "
    "so make sure that it is known before the target is.",
    "The result rests mostly on {names:q} (a quick forest has R² {whole} with them and {rest} without), "
    "so make sure that they are known before the target is.",
)
HOLDS_FOR_NUMBERS = phrase(
    "verdict_value_holds_within_sites",
    "The column {name:q} goes with the target, but the signal holds within its values (a quick forest has "
    "R² {within} there and {whole} overall).",
)
REMARKS = {each.code for each in (RESTS_ON, HOLDS_WITHIN_SITES, RESTS_ON_FOR_NUMBERS, HOLDS_FOR_NUMBERS)}
FOR_THE_VERDICT = {DOUBT.code, CHOSEN.code, *REMARKS}

KNOWN_BEFORE = counted(
    "doubt_known_before",
    "Is this column known before the class is?",
    "Are these columns known before the class is?",
)
A_MEASUREMENT = phrase("doubt_a_measurement", "Is it a measurement of the object, and not a label?")
INDEPENDENT = phrase("doubt_independent", "Is each row a separate object, unrelated to the others?")
FINDINGS: dict[FindingCode, tuple[Phrase, Phrase]] = {
    "id": (phrase("doubt_id", "{names:q} looks like an id."), A_MEASUREMENT),
    "numbering": (
        phrase("doubt_numbering", "{names:q} looks like a running number, yet it predicts the class."),
        A_MEASUREMENT,
    ),
    "group": (phrase("doubt_group", "{names:q} seems to name objects that have several rows."), INDEPENDENT),
    "site": (
        phrase("doubt_site", "{names:q} goes with the class, so methods may recognise it instead."),
        phrase("doubt_measured_alike", "Are you sure that it leaves no trace in the measurements?"),
    ),
    "batch": (
        phrase(
            "doubt_batch", "{names:q} goes with the class and shifts most measurements, as a batch would."
        ),
        phrase(
            "doubt_a_property", "Is it a property of the object, and not of where or when it was measured?"
        ),
    ),
    "copy": (phrase("doubt_copy", "The class follows almost exactly from {names:q}."), KNOWN_BEFORE),
    "marks": (phrase("doubt_marks", "One value of {names:q}, or its absence, marks a class."), KNOWN_BEFORE),
    "cut": (phrase("doubt_cut", "The class seems to be cut from {names:q} at a threshold."), KNOWN_BEFORE),
    "joint": (phrase("doubt_joint", "{names:q} together spell the class."), KNOWN_BEFORE),
    "follow_up": (
        phrase(
            "doubt_follow_up", "{names:q} looks like a follow-up time, which the outcome itself cuts short."
        ),
        KNOWN_BEFORE,
    ),
    "encoded": (
        phrase(
            "doubt_encoded",
            "{names:q} seems to be the target's mean by some category, each row's own target included.",
        ),
        phrase("doubt_from_other_rows", "Was it computed without the rows of this table?"),
    ),
    "preselected": (
        phrase(
            "doubt_preselected",
            "Nearly every column is just significant, as when the luckiest of many more are picked on all "
            "rows. Even noise then scores well.",
        ),
        phrase("doubt_chosen_blind", "Were the columns chosen without a look at these rows?"),
    ),
    "local": (
        phrase(
            "doubt_local",
            "Only a row's nearest neighbours share its target, as when objects are measured several times.",
        ),
        INDEPENDENT,
    ),
    "copies": (phrase("doubt_copies", "Some rows are exact copies of others."), INDEPENDENT),
    "repeats": (phrase("doubt_repeats", "Some rows look like repeated measurements."), INDEPENDENT),
    "oversampled": (
        phrase(
            "doubt_oversampled",
            "Many rows lie on straight lines between others of their class, as rows made up by oversampling "
            "(SMOTE) do.",
        ),
        phrase("doubt_all_real", "Were all the rows really measured?"),
    ),
    "order": (
        phrase("doubt_order", "Neighbouring rows are alike, so a row is tested on its near copy."),
        phrase("doubt_between", "Will new rows lie among these, and not after them?"),
    ),
    "sequence": (
        phrase(
            "doubt_sequence",
            "The classes come in a few long stretches while the measurements drift, so methods may recognise "
            "the time instead of the class.",
        ),
        phrase("doubt_no_drift", "Are you sure that the drift does not set the classes apart?"),
    ),
}
WITH_AND_WITHOUT = phrase(
    "doubt_with_and_without",
    "A quick forest has balanced accuracy {flattered} with that and {honest} without.",
)
SHUFFLED_AND_NOT = phrase(
    "doubt_shuffled_and_not",
    "A quick forest has balanced accuracy {flattered} as you asked, and {honest} when that is allowed for.",
)
PARTED_AND_NOT = phrase(
    "doubt_parted_and_not",
    "A quick forest has balanced accuracy {flattered} with near rows parted, and {honest} with them joined.",
)
WITHIN_SITES = phrase(
    "doubt_within_sites",
    "A quick forest has balanced accuracy {flattered} overall, but {honest} within its values.",
)
CANNOT_BE_SEPARATED = phrase(
    "doubt_cannot_be_separated",
    "This table cannot tell the two apart: measure all classes side by side, or test on another table.",
)
SELECT_INSIDE = phrase(
    "doubt_select_inside", "Upload all the columns, and choose among them with a feature selector."
)
HEED_IT = phrase("doubt_heed_it", "Compare again with the roles and the validation left automatic.")
WITHOUT_IT = phrase("doubt_meanwhile", "Meanwhile the methods ran without what is doubted.")
ONLY_IF_YES = phrase("doubt_only_if_yes", "What follows holds only if the doubt is unfounded.")
TABLES_DOUBTED = phrase("doubt_tables", "This rests on tables that raise a doubt: {names:q}.")
FIGURES = {
    **dict.fromkeys(("group", "copies", "repeats", "order"), SHUFFLED_AND_NOT),
    "local": PARTED_AND_NOT,
}


def raised(
    finding: Finding,
    scores: Scores,
    *,
    heeded: bool,
    if_claimed: bool = False,
    despite_no_signal: bool = False,
) -> Message:
    """``if_claimed`` marks a doubt that matters only where the verdict would claim a signal."""
    statement, question = FINDINGS[finding.code]
    text = statement(names=list(finding.columns))
    if scores:
        figures = WITHIN_SITES if if_claimed else FIGURES.get(finding.code, WITH_AND_WITHOUT)
        text = THEN(first=text, second=figures(flattered=scores[0], honest=scores[1]))
    advice = (
        SELECT_INSIDE if finding.code == "preselected" else CANNOT_BE_SEPARATED if if_claimed else HEED_IT
    )
    return DOUBT(
        finding=text,
        question=advice() if finding.confirmed else question(count=len(finding.columns)),
        kind=finding.code,
        columns=list(finding.columns),
        key=None if finding.confirmed and if_claimed else finding.key,
        scores=scores,
        left_out=heeded and not if_claimed,
        if_claimed=if_claimed and not despite_no_signal,
    )


def about_site(finding: Finding, whole: float, chance: float, within: tuple[float, float] | None) -> Message:
    """For a site that goes with the class, given the quick method's score overall and within the sites."""
    if within and within[1] > SURE and within[0] - chance > (whole - chance) / 2:
        return HOLDS_WITHIN_SITES(name=finding.columns[0], within=within[0], whole=whole)
    scores = (whole, within[0]) if within else None
    return raised(replace(finding, code="site"), scores, heeded=True, if_claimed=True)


def doubting(verdict: Verdict, notices: Sequence[Message]) -> Verdict:
    """The verdict as the audit's notes among these notices leave it."""
    claims = verdict.kind in CLAIMS
    open_to_claim = verdict.kind != "no_signal"
    notes = [
        note
        for note in notices
        if note.code == DOUBT.code
        and (open_to_claim or not (note.params["if_claimed"] or note.params["kind"] in ONLY_FLATTER))
    ]
    if not notes:
        remarks = [note for note in notices if claims and note.code in REMARKS]
        # Right after the advice, and the last first: that one asks the reader to check a column.
        return replace(verdict, sentences=[*verdict.sentences[:2], *remarks[::-1], *verdict.sentences[2:]])
    doubts = [
        Doubt(note.params["kind"], note.params["columns"], note, note.params["key"], note.params["scores"])
        for note in notes
    ]
    meanwhile = WITHOUT_IT() if all(note.params["left_out"] for note in notes) else ONLY_IF_YES()
    sentences = [*notes, meanwhile, *verdict.without_advice]
    return replace(verdict, kind="doubtful", doubts=doubts, sentences=sentences, recommended=None)


def doubting_all(overall: Verdict, tables: Sequence[tuple[str, Verdict]]) -> Verdict:
    """A verdict over named tables is doubtful if one of theirs is."""
    names = [name for name, verdict in tables if verdict.doubts]
    if not names:
        return overall
    doubts = [doubt for _, verdict in tables for doubt in verdict.doubts]
    sentences = [TABLES_DOUBTED(names=names), *overall.without_advice]
    return replace(overall, kind="doubtful", doubts=doubts, sentences=sentences, recommended=None)
