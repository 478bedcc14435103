"""The HTTP service and its console: a thin layer over `Recommender`. It needs the "serve" extra."""
