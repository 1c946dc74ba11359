"""The labels of real prose, and the heads that learn from them."""
