"""Who works here, and in which projects."""
