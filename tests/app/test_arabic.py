import io

import pytest
from PIL import Image

from intan.messages import Refusal
from intan_app.work.arabic import fonts
from intan_app.work.arabic.service import MEGABYTES
from tests.support.arabic import NASKH, TEXT, font_file, picture
from tests.support.site import ok


def send(api, page, own_font=None, **data):
    files = {"file": ("صفحة.png", page)} | ({} if own_font is None else {"font_file": ("own.ttf", own_font)})
    return api.post(f"/projects/{api.project_id}/arabic_readings?wait=300", files=files, data=data)


@pytest.mark.slow
def test_a_page_is_read_and_the_readers_are_compared(either_api):
    api, page = either_api, picture()

    reading = ok(send(api, page, font=NASKH, true_text=TEXT))

    path = f"/arabic_readings/{reading['id']}"
    templates, morphology = reading["transcripts"]
    assert (reading["name"], reading["text"]) == ("صفحة.png", TEXT)
    assert templates["character_error"] == 0 < morphology["character_error"]
    assert [word["text"] for line in templates["lines"] for word in line["words"]] == TEXT.split()
    assert api.get(f"{path}/text?reader=morphology").text == morphology["text"] + "\n"
    assert (
        Image.open(io.BytesIO(api.get(f"{path}/picture").content)).size == Image.open(io.BytesIO(page)).size
    )


@pytest.mark.slow
@pytest.mark.parametrize("font", [NASKH, "Noto Sans Arabic", "DejaVu Sans"])
def test_with_no_font_named_the_pages_own_is_found(api, font):
    reading = ok(send(api, picture(font=font)))

    assert (reading["font"], reading["text"]) == (font, TEXT)


@pytest.mark.slow
def test_an_uploaded_font_is_used_and_the_truth_may_come_later(api):
    page = picture("غيمة ضخمة", "DejaVu Sans", "JPEG")

    reading = ok(send(api, page, font_file("DejaVu Sans"), font=NASKH))
    changed = ok(api.patch(f"/arabic_readings/{reading['id']}", json={"true_text": "خيمة ضخمة"}))

    assert (reading["font"], reading["text"]) == ("own.ttf", "غيمة ضخمة")
    assert reading["transcripts"][0]["character_error"] is None
    assert changed["transcripts"][0]["character_error"] == 1 / 9


@pytest.mark.slow
def test_a_reading_goes_to_the_trash_and_comes_back(api):
    font_file()
    readings = f"/projects/{api.project_id}/arabic_readings"
    path = f"/arabic_readings/{ok(api.post(f'{readings}/sample?wait=300', json={'text': 'كتاب'}))['id']}"

    ok(api.delete(path))
    assert ok(api.get(readings))["items"] == []
    ok(api.post(f"{path}/restore"))
    assert ok(api.get(path))["text"] == "كتاب"
    ok(api.delete(path))
    ok(api.delete(f"/projects/{api.project_id}/trash"))
    assert api.post(f"{path}/restore").status_code == 404


def test_a_file_that_cannot_be_opened_fails_the_reading_with_its_cause(api):
    no_picture, no_font = ok(send(api, font_file())), ok(send(api, picture(), b"words"))

    assert no_picture["status"] == no_font["status"] == "failed"
    assert "picture" in no_picture["error"]["text"]
    assert no_font["error"]["code"] == "arabic_not_a_font"
    assert api.get(f"/arabic_readings/{no_font['id']}/picture").status_code == 404


def test_a_font_is_never_named_by_its_path_nor_taken_past_its_limit(api):
    page = picture()

    by_path = send(api, page, font=str(fonts.installed()[NASKH]))
    too_large = send(api, page, bytes(MEGABYTES["font_file"] * 2**20 + 1))

    assert by_path.status_code == too_large.status_code == 422
    assert "is not installed" in by_path.text
    assert "20 MB" in too_large.text
    assert NASKH in ok(api.get("/arabic_fonts"))["items"]
    assert ok(api.get(f"/projects/{api.project_id}/arabic_readings"))["items"] == []


def test_a_server_without_fonts_says_what_to_install(monkeypatch, tmp_path):
    monkeypatch.setattr(fonts, "FOLDERS", [str(tmp_path)])

    with pytest.raises(Refusal, match="fonts-noto-core"):
        fonts.named(None)
