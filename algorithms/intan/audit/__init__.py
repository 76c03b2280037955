"""What would spoil an answer: ids, repeats, order and give-aways."""
