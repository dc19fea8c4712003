"""The models: small local ones, and the clients of remote ones."""
