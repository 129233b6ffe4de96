"""Small views that only the lessons show."""
