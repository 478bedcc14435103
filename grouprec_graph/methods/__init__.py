"""The methods: arrays in, scores out. They reach the data only through `Graph`."""
