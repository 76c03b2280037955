"""What drives a fitted method's answers, whatever the method and the task."""
