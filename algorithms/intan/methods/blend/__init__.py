"""Auto, a blend of members of several families. Only ``classifier`` and ``class_members`` know classes."""
