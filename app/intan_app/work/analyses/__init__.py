"""Further work on a finished experiment, asked for when wanted and spread over the workers."""
