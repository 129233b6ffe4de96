"""The stored forms of a visitor's work. What a release has written must open in every later one."""
