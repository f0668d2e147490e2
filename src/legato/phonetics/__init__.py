"""Phones, the label sets that other tools write them in, IPA and respelling."""
