import io

import pytest
import soundfile
from PIL import Image

from tests.support.media import clip, clips, drawing, drawings, saved, zipped
from tests.support.site import ok


def model_of(api, dataset, method):
    run = api.compare(dataset, method, folds=3, repeats=1)["results"][0]
    return ok(api.post(f"/runs/{run['run_id']}/model?wait=300"))


def ask(api, model, name, content):
    return ok(api.post(f"/models/{model['id']}/predictions/file?wait=300", files={"file": (name, content)}))


def answers(prediction):
    return {row["id"]: row["class"] for row in prediction["rows"]}


@pytest.mark.slow
@pytest.mark.parametrize("method", ["dtw", "spsa_centres"])
def test_a_stored_model_recognises_one_recording_or_a_zip(api, method):
    model = model_of(api, api.upload(zipped(clips()), "words.zip"), method)

    one = ask(api, model, "new.wav", clip("ou", seed=90))
    many = ask(
        api,
        model,
        "new.zip",
        zipped({"x.wav": clip("ia", seed=91), "y.wav": clip("ai", seed=92), "z.wav": b""}),
    )

    assert answers(one) == {"new.wav": "ou"}
    assert not one["notices"]
    assert answers(many) == {"x.wav": "ia", "y.wav": "ai"}
    assert "z.wav" in many["notices"][0]["text"]


@pytest.mark.slow
def test_a_model_of_shapes_reads_new_pictures_as_shapes_and_refuses_sounds(api):
    model = model_of(
        api, api.upload(zipped(drawings()), "signs.zip", picture_features="shapes"), "fris_stolp"
    )

    (row,) = ask(api, model, "new.jpg", saved(drawing("ring", 99), "JPEG"))["rows"]

    assert (row["class"], row["own_stolp"][:5]) == ("ring", "ring/")
    assert "not a PNG" in ask(api, model, "new.wav", clip("ai"))["error"]["text"]
    assert "pictures, not recordings" in ask(api, model, "new.zip", zipped(clips(takes=1)))["error"]["text"]


def test_attachments_are_our_own_encoding_and_for_members_only(api, site):
    smuggled = b"<script>alert(1)</script>"
    sounds = api.upload(zipped({"a/1.wav": clip("ai") + smuggled}), "words.zip")
    pictures = api.upload(zipped({"a/1.gif": saved(drawing("cup"), "GIF") + smuggled}), "signs.zip")
    paths = [f"/datasets/{sounds['id']}/rows/1/recording", f"/datasets/{pictures['id']}/rows/1/picture"]

    sound, picture = (api.get(path).content for path in paths)

    assert soundfile.info(io.BytesIO(sound)).frames == soundfile.info(io.BytesIO(clip("ai"))).frames
    assert Image.open(io.BytesIO(picture), formats=["PNG"]).tobytes() == drawing("cup").tobytes()
    assert smuggled not in sound + picture
    assert api.get(f"/datasets/{sounds['id']}/rows/2/recording").status_code == 404
    assert api.get(f"/datasets/{sounds['id']}/rows/1/picture").status_code == 404
    stranger = site.new_user()
    assert [stranger.get(path).status_code for path in paths] == [404, 404]
