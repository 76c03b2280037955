"""Fonts and printed pages, for the tests of printed Arabic."""

import io

from PIL import Image

from intan.methods.arabic.typeface import printed_page
from intan_app.work.arabic import fonts
from tests.support.needs import missing

FONTS = "apt install fonts-dejavu-core fonts-noto-core"
NASKH = "Noto Naskh Arabic"
TEXT = "حمل الصياد شبكة قديمة وثلاثة أرغفة.\nعند الظهر لاحظ غيمة تقترب من الشاطئ"


def font_file(name=NASKH):
    if not fonts.can_join_letters():
        missing("FriBiDi", "apt install libfribidi0")
    return (fonts.installed().get(name) or missing("fonts", FONTS)).read_bytes()


def picture(text=TEXT, font=NASKH, format="PNG"):
    saved = io.BytesIO()
    Image.fromarray((255 * printed_page(text, font_file(font), 40)).astype("uint8")).save(saved, format)
    return saved.getvalue()
