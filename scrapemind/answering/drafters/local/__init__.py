"""Answering with no key: pick the page's own words, and say how sure that is.

The reranker shortlists statements, and the reader answers from the best of them. Its answer only
points: a fitted chooser picks the excerpt, the reader judges that alone, and a fitted gate turns
all that was seen into the outcome.
"""
