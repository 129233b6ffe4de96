"""The computations that only the lessons need."""
