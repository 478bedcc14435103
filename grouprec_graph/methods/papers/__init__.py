"""The methods of the two papers: NGR and its relatives, and GRITrust."""
