import re
from pathlib import Path

from app.settings import Settings

MANUAL = Path(__file__).parents[3] / "docs" / "operating.md"


def test_the_manual_lists_every_setting_and_no_other():
    listed = re.findall(r"^\| `INTAN_(\w+)` \|", MANUAL.read_text(), re.MULTILINE)

    assert sorted(listed) == sorted(name.upper() for name in Settings.model_fields)
