"""A model taken away whole: as ONNX, a scikit-learn estimator or a workbook, each with its card."""
