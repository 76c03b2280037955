"""Why one method decides as it does, drawn from the generic shapes of its explanations."""
