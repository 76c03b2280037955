from algorithms.messages import phrase

BLANK = phrase("picture_blank", "The picture is blank.")
