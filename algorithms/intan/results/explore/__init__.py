"""The Explore view of a table. It loads SciPy and scikit-learn, so on a server only a job imports it."""
