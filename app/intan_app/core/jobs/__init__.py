"""The job queue, in which the row is the job."""
