"""From a table and a plan to a verdict: splits, pipelines, measures and statistics."""
