from algorithms.messages import phrase

VIEWERS_CANNOT = phrase("viewers_cannot", "You may view this project but not change it. Ask its owner.")
OWNERS_ONLY = phrase("owners_only", "Only the project's owner may do this.")
