import pytest
from playwright.sync_api import expect

from tests.support.browsing import drop_file, press_compare, result_row
from tests.support.media import clip, clips, drawings, zipped

pytestmark = pytest.mark.slow

PLAY_BUTTON = {"x": 26, "y": 15}


def test_a_zip_of_words_is_split_by_speaker_and_a_misheard_clip_plays(page, api):
    page.goto(f"/projects/{api.project_id}")
    drop_file(page, "words.zip", zipped(clips() | {"ai/bass_9.wav": clip("ou", "bass", seed=99)}))
    expect(page.get_by_text("“speaker” ties the rows into 3 groups")).to_be_visible()

    page.get_by_role("link", name="choose methods").click()
    page.wait_for_load_state()
    press_compare(page)
    for method in ("Time warping (DTW)", "SPSA centres", "Nearest centre", "Radial SVM"):
        expect(result_row(page, method)).to_be_visible()

    page.get_by_role("link", name="Hard objects").click()
    player = page.get_by_label("ai/bass_9.wav")
    player.click(position=PLAY_BUTTON)
    expect(player).to_have_js_property("ended", True)
    assert 0.3 <= player.evaluate("audio => audio.currentTime") <= 0.5

    page.locator("#results").get_by_role("link", name="Time warping (DTW)").click()
    page.get_by_role("button", name="Use this model").click()
    expect(page.get_by_text("Drop a new recording")).to_be_visible()
    new = {"name": "new.wav", "mimeType": "audio/wav", "buffer": clip("ia", seed=98)}
    page.locator(".drop input").set_input_files(new)
    expect(page.get_by_label("Predictions").get_by_role("cell", name="ia", exact=True)).to_be_visible()


def test_pictures_are_read_as_pixels_or_shapes_and_stolps_are_shown(page, api):
    page.goto(f"/projects/{api.project_id}")
    drop_file(page, "signs.zip", zipped(drawings()))
    expect(page.get_by_text("256 features")).to_be_visible()
    page.wait_for_load_state()

    page.locator("[name='options.picture_features']").select_option(
        label="Holes, concavities, corners and dots"
    )
    page.get_by_role("button", name="Apply").click()
    expect(page.get_by_text("15 features")).to_be_visible()

    experiment = api.compare({"id": int(page.url.rpartition("/")[2])}, "fris_stolp", folds=3, repeats=1)
    page.goto(f"/runs/{experiment['results'][0]['run_id']}")
    stolp = page.get_by_role("group", name="Stolps").locator("img").first
    stolp.scroll_into_view_if_needed()
    expect(stolp).to_have_js_property("naturalWidth", 64)
