"""The parts of the page, each drawn with Streamlit from the state of one tab."""
