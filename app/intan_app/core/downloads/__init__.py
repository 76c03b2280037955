"""Files that a job builds while the request for them waits."""
