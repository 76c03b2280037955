"""What features cost: reading an uploaded list of costs, and the analysis of what a budget buys."""
