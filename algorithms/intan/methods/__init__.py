"""Estimators and their kernels, by family."""

from intan.methods.compiled_cache import ensure_cache_folder

ensure_cache_folder()
