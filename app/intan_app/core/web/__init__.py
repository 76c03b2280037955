"""What all routes share: guards, errors, templates and view models."""
