from algorithms.messages import phrase

NAME_TAKEN = phrase("name_taken", "There is already a user named {name:q}.")
BAD_NAME = phrase("bad_user_name", "A name has 1 to 60 printable characters.")
NO_SUCH_USER = phrase("no_such_user", "There is no user named {name:q}. Add one with `intan user add`.")
WRONG_PASSWORD = phrase("wrong_password", "The name or the password is wrong.")
SHORT_PASSWORD = phrase("short_password", "The password is too short: the least length is {length}.")
TOO_MANY_ATTEMPTS = phrase("too_many_attempts", "Too many wrong passwords. Wait five minutes and try again.")
LINK_SPENT = phrase("link_spent", "This link has been used or has expired. Sign in, or ask for a new one.")
ADMINS_ONLY = phrase("admins_only", "Only an administrator may do this.")
WRONG_CURRENT_PASSWORD = phrase("wrong_current_password", "That is not your current password.")
LAST_ADMIN = phrase("last_admin", "The server needs an administrator. Make another user one first.")
