"""Claims jobs, runs each in a limited child process, and sweeps up after workers that died."""
