"""The app as `layerwise` serves it: with a check on the Host, and a cookie for each visitor."""

import streamlit as st
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware

from layerwise.pages.ui import serving

hosts = [f"[{host}]" if ":" in host else host for host in st.get_option("server.allowedHosts")]
app = st.App(
    "app.py",
    lifespan=serving.warming,
    middleware=[
        Middleware(TrustedHostMiddleware, allowed_hosts=hosts or ["*"]),
        Middleware(serving.KnownOrigin, names=st.get_option("server.allowedHosts")),
        Middleware(serving.VisitorCookie),
    ],
)
