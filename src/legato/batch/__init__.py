"""Assessing many recordings into a folder of results, on one core, several or a cluster."""
