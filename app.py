"""Navigation. A link to a fresh server skips this file, so each page draws the menu itself."""

import streamlit as st

from layerwise.pages.ui.frame import PAGES

st.navigation([st.Page(page.file, title=page.title) for page in PAGES], position="hidden").run()
