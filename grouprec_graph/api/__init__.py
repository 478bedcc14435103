"""The library: `Recommender` and `Database`, which the command and the service call."""
