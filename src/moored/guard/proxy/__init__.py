"""The OpenAI-compatible proxy behind `moored serve`."""
