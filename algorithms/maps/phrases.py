"""Titles of the maps' axes, and why a map cannot be made."""

from algorithms.messages import phrase

COMPONENT = phrase("map_component", "Component {number} ({share:%} of the spread)")
MDS_AXIS = phrase("map_mds_axis", "MDS axis {number}")
TSNE_AXIS = phrase("map_tsne_axis", "t-SNE axis {number}")
ROW_NUMBER = phrase("map_row_number", "Row number")
NEEDS_TWO_FEATURES = phrase("map_needs_two_features", "Name two features, one for each axis of the map.")
UNKNOWN_FEATURE = phrase("map_unknown_feature", "The table has no feature {name:q}. Check the spelling.")
TOO_PLAIN = phrase(
    "map_too_plain",
    "This map needs at least {limit} different rows and two features. Choose principal components instead.",
)
