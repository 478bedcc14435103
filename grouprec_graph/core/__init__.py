"""The words that every layer shares: errors, ids, options, tables and the `Graph` protocol."""
