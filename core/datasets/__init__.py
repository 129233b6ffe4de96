"""The built-in data sets, the points that are drawn on them, and their features."""
