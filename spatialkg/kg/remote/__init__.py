"""Clients for other triplestores: reading them, and pushing a graph to them."""
