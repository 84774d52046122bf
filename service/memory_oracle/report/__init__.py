"""The standard experiments, as CSV files and pictures."""
