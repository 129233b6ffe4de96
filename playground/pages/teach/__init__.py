"""The Teach page: a sequence of scenes, a task for students, and their marks."""
