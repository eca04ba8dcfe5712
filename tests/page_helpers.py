"""Opening a page without a browser, and reading what it shows."""

import html
import re
import time

from streamlit.testing.v1 import AppTest

from layerwise.core.base.paths import ROOT
from layerwise.core.serving import jobs


def opened(page, **query):
    app = AppTest.from_file(str(ROOT / "app.py"), default_timeout=120)
    app.switch_page(f"pages/{page}.py").query_params.update(query)
    return checked(app.run())


def checked(app):
    assert not app.exception
    return app


def asides(app):
    return " ".join(findings(app, "aside"))


def findings(app, kind="finding"):
    found = [x.proto.body for x in app.get("html") if f'class="{kind}"' in x.proto.body]
    return [html.unescape(re.sub("<[^>]+>", "", body)) for body in found]


def charts(app):
    return len(app.get("vega_lite_chart"))


def message(element):
    return re.sub(r"\\(.)", r"\1", element.value).replace("\u2060", "")


def address(app):
    return {
        name: value if isinstance(value, str) else value[-1]
        for name, value in app.query_params.items()
    }


def finished():
    while any(job.running for job in jobs.own()):
        time.sleep(0.05)
    return jobs.own()[-1]


def press(app, label):
    return checked(next(button for button in app.button if button.label == label).click().run())
