"""One module per kind of analysis, each with a `KIND`. They import nothing heavy."""
