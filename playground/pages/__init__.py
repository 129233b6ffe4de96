"""One folder for each page. `page.py` has its widgets, and `views` turns an experiment into a scene."""
