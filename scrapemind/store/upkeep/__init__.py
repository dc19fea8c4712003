"""The verbs that look after the store: its inventory, histories and forgetting."""
