"""The Share dialog: links, experiment files and exports."""
