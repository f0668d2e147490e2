"""Reading corpora: manifests, folders and Kaldi data, with raters' tiers and experts' ratings."""
