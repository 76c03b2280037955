from algorithms.messages import phrase

OVER_TIME = phrase("job_over_time", "It was stopped at the time limit of {seconds} s (INTAN_JOB_SECONDS).")
OVER_MEMORY = phrase(
    "job_over_memory", "It was stopped at the memory limit of {megabytes} MB (INTAN_JOB_MEMORY_BYTES)."
)
CRASHED = phrase("job_crashed", "The process that ran it ended unexpectedly, with status {status:d}.")
RAISED = phrase("job_raised", "It failed with an error: {cause}")
LOST = phrase("job_lost", "Its worker disappeared on every attempt allowed (INTAN_JOB_ATTEMPTS).")
