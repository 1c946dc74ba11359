"""Events, with their places and times, and who was where before, during and after them."""
