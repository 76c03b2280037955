"""Each module has a tuple `SAMPLES` of `intan_app.views.demo.sample.Sample`."""
