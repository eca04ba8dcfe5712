"""Charts as plain Vega-Lite, which a page draws and a report or a download renders."""
