"""Character error of both readers and of Tesseract, on whole printed pages.

The text was written for this benchmark. Keep it out of tests and development, or the figures will flatter.
"""

import io
import os
import resource
import shutil
import subprocess
import time

import numpy as np
from PIL import Image

from benchmarks.measure import print_table
from intan.arrays import Floats
from intan.methods.arabic.layout import cleaned
from intan.methods.arabic.reading import read_page
from intan.methods.arabic.results import character_error, plain
from intan.methods.arabic.typeface import printed_page, typeface
from intan_app.work.arabic.fonts import installed

FONTS = ("Noto Naskh Arabic", "Noto Sans Arabic", "DejaVu Sans")
PAGES = ((28, False), (40, False), (40, True), (56, True))  # Pixels to the em, and whether noisy.
TEXT = """تقع القرية بين جبلين عاليين يغطيهما الثلج شتاء.
يزرع أهلها القمح والعدس، ويحفظون الماء في آبار عميقة.
وصل القطار متأخرا فانتظر المسافرون تحت مظلة واسعة.
اشترى المهندس خريطة جديدة ليعرف حدود الأرض بدقة.
لماذا تهاجر بعض الحيوانات نحو الجنوب كل خريف؟
ذكر المؤرخ أن السوق ازدهر بفضل تجارة الحرير والعطور.
نصحت الطبيبة مريضها بالمشي نصف ساعة بعد الغداء.
لم يكن الامتحان صعبا، لكن الأسئلة احتاجت إلى تركيز.
أضاء الحارس مصباحه ثم أغلق أبواب المتحف بهدوء.
تعلمت ليلى صناعة الفخار من جدتها خلال الإجازة.
يجتمع فريق البحث غدا لمناقشة نتائج التجربة الثالثة.
سقط المطر غزيرا حتى امتلأ الوادي وفاض النهر."""


def has_tesseract() -> bool:
    listing = ["tesseract", "--list-langs"]
    return bool(shutil.which("tesseract")) and "ara" in subprocess.check_output(listing, text=True).split()


def tesseract(grey: Floats) -> tuple[float | None, float]:
    """Its character error and CPU seconds."""
    png = io.BytesIO()
    Image.fromarray((255 * grey).round().astype(np.uint8)).save(png, "PNG")
    command = ["tesseract", "-", "-", "-l", "ara", "--psm", "6"]
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    text = subprocess.check_output(
        command, input=png.getvalue(), env=os.environ | {"OMP_THREAD_LIMIT": "1"}, stderr=subprocess.DEVNULL
    )
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    seconds = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return character_error(text.decode(), TEXT), seconds


def per_cent(error: float | None) -> str:
    return "not installed" if error is None else f"{100 * error:.1f}"


def main() -> None:
    paths, with_peer = installed(), has_tesseract()
    if lacking := [name for name in FONTS if name not in paths]:
        raise SystemExit(f"Install these fonts first: {', '.join(lacking)}.")
    files = {name: paths[name].read_bytes() for name in FONTS}
    read_page(printed_page("باب", files[FONTS[0]], 40), typeface(files[FONTS[0]]))  # Compiles.

    rows = []
    for name, font in files.items():
        for size, noisy in PAGES:
            grey = printed_page(TEXT, font, size, noisy=noisy)
            started = time.process_time()
            transcripts = read_page(grey, typeface(font)).transcripts
            seconds = time.process_time() - started
            ours = [per_cent(character_error(each.text, TEXT)) for each in transcripts]
            # Tesseract gets the median filter too.
            peer, its_seconds = (
                tesseract(1 - cleaned(grey).ink if noisy else grey) if with_peer else (None, 0)
            )
            ratio = f"{seconds / its_seconds:.1f}" if its_seconds else "–"
            rows.append([name, f"{size} px, {'noisy' if noisy else 'clean'}", *ours, per_cent(peer), ratio])
    header = ["Font", "Page", "Templates", "Morphology", "Tesseract", "CPU, both readers / Tesseract"]
    print_table(f"Character error, per cent of {len(plain(TEXT))} characters", header, rows)

    rows = []
    for name, other in zip(FONTS, (*FONTS[1:], FONTS[0]), strict=True):
        result = read_page(printed_page(TEXT, files[name], 40), typeface(files[other]))
        errors = [per_cent(character_error(each.text, TEXT)) for each in result.transcripts]
        rows.append([name, other, *errors, "yes" if result.notices else "no"])
    print_table("With the wrong font", ["Printed in", "Read as", "Templates", "Morphology", "Warned"], rows)


if __name__ == "__main__":
    main()
