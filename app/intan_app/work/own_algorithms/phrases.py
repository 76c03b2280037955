from intan.messages import phrase

NO_SANDBOX = phrase("upload_no_sandbox", "Uploaded code is off, because the worker has no sandbox. {cause}")


OUT_OF_REACH = phrase(
    "upload_out_of_reach",
    "{failure} Uploaded code has no network, and no files but its own folder and the installed programs.",
)
