"""A bundle of the first release holds the file, so its table must be read again as it was then."""

from intan.tables.options import ReadingOptions
from intan_app.views.bundles.unaudited import without_guesses
from tests.support.tables import cells, read


def test_codes_numbers_and_dates_can_be_read_without_the_newer_guesses():
    lines = [
        f"{at // 4 + 1}/{at % 4 + 2}/2024;{('1,234', '850')[at % 2]};"
        f"{(40211, 60311, 10115)[at % 3]};{at % 5 or 99}"
        for at in range(24)
    ]
    text = "\n".join(["day;paid;area;rating", *lines])
    guessed = read(text)

    plain = read(text, **without_guesses(ReadingOptions(), guessed).model_dump())

    assert [each[0] for each in cells(guessed).values()] == ["2024-01-02", "1234", "40211", ""]
    assert [each[0] for each in cells(plain).values()] == ["2024-02-01", "1.234", "40211", "99"]
    assert [table.columns[2].type for table in (guessed, plain)] == ["categorical", "numeric"]
