"""FRiS-Auto, which blends several views of a table by how well each predicts held-out rows."""
