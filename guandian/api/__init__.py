"""The HTTP API. Each route parses its input, calls a service and shapes the answer."""
