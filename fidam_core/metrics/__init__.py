"""How well pair scores agree with a structure."""
