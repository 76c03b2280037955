"""A fitted model as one ONNX graph, from the columns of a table to the answer, in double precision."""
