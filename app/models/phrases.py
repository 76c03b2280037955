from algorithms.messages import phrase

RUN_NOT_DONE = phrase("run_not_done", "Only a run that has finished can be used as a model.")
CANNOT_PREDICT = phrase("cannot_predict", "{method} cannot answer for new objects, so it has no model.")
MODEL_NOT_READY = phrase("model_not_ready", "The model is still being fitted. Try again when it is done.")
PREDICTION_NOT_READY = phrase("prediction_not_ready", "The prediction has no result to download.")
MODEL_CHANGED = phrase(
    "model_changed",
    "After a software upgrade this model was rebuilt, and it now answers differently for some of its own "
    "training rows. It is therefore version {version}.",
)
NOT_DOWNLOADABLE = phrase(
    "model_not_downloadable",
    "A model with uploaded code cannot be downloaded: it is fitted again in the sandbox for each prediction.",
)
