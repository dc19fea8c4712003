"""Words, sentences, numbers and languages. Nothing here knows of models or the store."""
