"""The tabs of the Run page. Each module has a `TAB` of `intan_app.work.runs.context.RunTab`."""
