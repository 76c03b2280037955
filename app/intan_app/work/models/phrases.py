from intan.messages import phrase

MODEL_CHANGED = phrase(
    "model_changed",
    "After a software upgrade this model was rebuilt, and it now answers differently for some of its own "
    "training rows. It is therefore version {version}.",
)
