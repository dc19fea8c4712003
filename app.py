"""Start the app from a checkout: `streamlit run app.py`."""

import streamlit as st

from scrapemind.ui import server

app = st.App(
    server.page,
    lifespan=server.lifespan(open_browser=not st.get_option("server.headless")),
    routes=server.ROUTES,
    middleware=server.MIDDLEWARE,
)
