"""DPD Explorer's entry point: `streamlit run app.py`, or `dpd-explorer` once installed."""

import streamlit as st

from dpd_app import export, link, navigation, server


def main() -> None:
    link.restore()
    export.hide_stock_downloads()
    navigation.run()


app = st.App(
    main,
    routes=server.routes(),
    middleware=server.MIDDLEWARE,
    lifespan=server.lifespan,
    on_script_error=navigation.show_error,
)
