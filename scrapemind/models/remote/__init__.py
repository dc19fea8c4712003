"""Call Gemini and other chat models, within their quotas."""
