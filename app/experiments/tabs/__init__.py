"""The tabs of the Experiment page. Each module has a tuple `TABS` of `app.experiments.context.Tab`."""
