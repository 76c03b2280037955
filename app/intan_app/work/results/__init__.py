"""The Experiment and Run pages, and the files to take away. The library decides what they hold."""
