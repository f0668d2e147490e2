"""Labels in Praat tiers of 1 and 0, from one rater or several (Chen et al. §3). Nothing here needs PyTorch."""
