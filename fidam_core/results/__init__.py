"""Results, once the model has done its part: plain data, and what follows from it."""
