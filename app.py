"""DPD Explorer's entry point: `streamlit run app.py`, or `dpd-explorer` once installed."""

import streamlit as st

from dpd_app import link, navigation, server


def main() -> None:
    link.restore()
    navigation.run()


app = st.App(
    main,
    routes=server.routes(),
    middleware=server.MIDDLEWARE,
    lifespan=server.lifespan,
    on_script_error=navigation.show_error,
)
