"""Each module has a tuple `SAMPLES` of `app.demo.sample.Sample`."""
