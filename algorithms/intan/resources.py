"""Where the files that are not Python live."""

from pathlib import Path

PACKAGE = Path(__file__).parent


def resource(folder: str) -> Path:
    """A wheel holds these folders inside the package; a checkout holds them at its top."""
    return PACKAGE / folder if (PACKAGE / folder).is_dir() else PACKAGE.parents[1] / folder
