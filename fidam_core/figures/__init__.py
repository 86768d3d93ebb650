"""From a result to a Plotly figure. No model is needed."""
