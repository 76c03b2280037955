"""The tabs of the Run page. Each module has a `TAB` of `app.runs.context.RunTab`."""
