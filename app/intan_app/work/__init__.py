"""What a team makes: tables, experiments, analyses, models, streams and own algorithms."""
