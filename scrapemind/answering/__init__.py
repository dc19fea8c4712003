"""From a question to an `Answer`: search, the models, and the check on what they say."""
