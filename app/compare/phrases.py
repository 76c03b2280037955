from algorithms.messages import phrase

NOT_AN_ASSIGNMENT = phrase(
    "not_an_assignment", "Write --param as NAME=VALUE or KEY.NAME=VALUE, not {text:q}."
)
PARAMETER_UNUSED = phrase("parameter_unused", "None of the chosen methods has the parameter {name:q}.")
CANNOT_WRITE = phrase("cannot_write", "Cannot write {path:q}: its folder does not exist or is read-only.")
