"""The guarded fetch: where a request may go, what it carries, and what came back."""
