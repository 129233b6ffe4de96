"""The languages, and the wording of numbers and of advice."""
