"""Ways across the work: history, reports, bundles, the trash, the demo and operations."""
