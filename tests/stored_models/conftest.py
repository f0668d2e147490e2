collect_ignore = ["format-1"]
"""Its script runs only with the release that wrote it."""
