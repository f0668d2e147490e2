"""Which phones were said wrongly, what was said in their place, and which of those mistakes are habits."""
