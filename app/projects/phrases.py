from algorithms.messages import phrase

VIEWERS_CANNOT = phrase("viewers_cannot", "You may view this project but not change it. Ask its owner.")
OWNERS_ONLY = phrase("owners_only", "Only the project's owner may do this.")
LAST_OWNER = phrase("last_owner", "A project needs an owner. Make another member its owner first.")
NOT_A_USER = phrase("not_a_user", "There is no user named {name:q}. An administrator can invite them.")
FOR_USERS_ONLY = phrase(
    "invitation_for_users_only",
    "This invitation is for someone with an account. Ask an administrator for one.",
)
PROJECT_NOT_EMPTY = phrase(
    "project_not_empty",
    "Only an empty project can be deleted. Delete what it holds and empty its trash first.",
)
