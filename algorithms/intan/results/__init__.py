"""What a person sees of an experiment: panels, tabs, the report and exports."""
