"""From a claim to a verdict, on the steps that `ask` uses.

A claim is cut into its parts, and each part is searched for. A judge, local or chat, says what each
page makes of it. Code then holds that judgement to the figures, dates and names in its quotes.
"""
