"""Timings and peer comparisons. Each module's `run` yields rows for one Markdown table."""
