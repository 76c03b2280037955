"""What is said about the number of groups."""

from intan.messages import phrase

# Each index's title, and how its curve is read.


FEW_ROWS = phrase(
    "count_few_rows", "With so few rows, only compact groups that lie well apart would be seen."
)
