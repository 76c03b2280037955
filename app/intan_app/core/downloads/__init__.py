"""Files that a job builds while the request for them waits."""

from intan_app.core.feature import Feature

FEATURE = Feature(__name__, tables=["service"], jobs=["service:BUILD"], tidy=["service:tidy"])
