"""The lessons' content and a student's progress. The Learn page shows and judges them."""
