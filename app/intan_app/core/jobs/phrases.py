from intan.messages import phrase

CRASHED = phrase("job_crashed", "The process that ran it ended unexpectedly, with status {status:d}.")
