"""One module per kind of file. ``opening.FORMATS`` lists them in the order in which they are tried."""
