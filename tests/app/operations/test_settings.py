import re
from pathlib import Path

import pytest
from pydantic import ValidationError

from intan_app.core.settings import Settings

MANUAL = Path(__file__).parents[3] / "docs" / "operating.md"


def test_the_manual_lists_every_setting_and_no_other():
    listed = re.findall(r"^\| `INTAN_(\w+)` \|", MANUAL.read_text(), re.MULTILINE)

    assert sorted(listed) == sorted(name.upper() for name in Settings.model_fields)


@pytest.mark.parametrize("name", ["database_url", "broker_url", "public_url"])
def test_an_address_without_its_scheme_is_refused(name):
    with pytest.raises(ValidationError, match="must begin with"):
        Settings(**{name: "lab.example"})
