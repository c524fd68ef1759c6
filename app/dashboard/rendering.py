"""Templates as responses, each under a policy that lets nothing run but our own assets."""

import re
import time
from base64 import b64encode
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING, Any

from fastapi.responses import HTMLResponse
from fastapi.staticfiles import StaticFiles

from app.dashboard import wording

if TYPE_CHECKING:
    from jinja2 import Environment

ASSETS = StaticFiles(packages=[("app.dashboard", "assets"), ("plotly", "package_data")])
SCRIPTS, STYLE = ("plotly.min.js", "charts.js"), "style.css"


def _hash(text: str) -> str:
    return f"'sha256-{b64encode(sha256(text.encode()).digest()).decode()}'"


def _policy(scripts: str, styles: str, requests: str) -> str:
    # Plotly adds an empty style element, and fills it through the CSS object model.
    return (
        f"default-src 'none'; script-src {scripts}; style-src {styles} {_hash('')}; img-src data:; "
        f"connect-src {requests}; form-action {requests}; base-uri 'none'"
    )


def page(template: str, status: int = 200, **values: Any) -> HTMLResponse:
    headers = {"Content-Security-Policy": _policy("'self'", "'self'", "'self'"), "Cache-Control": "no-store"}
    return HTMLResponse(_templates().get_template(template).render(values, inlined=None), status, headers)


def standalone(template: str, **values: Any) -> HTMLResponse:
    """A page that carries its assets and its policy, and has no controls."""
    return HTMLResponse(
        _templates().get_template(template).render(values, inlined=_inlined(), now=time.time())
    )


def _asset(name: str) -> str:
    return Path(ASSETS.lookup_path(name)[0]).read_text("utf-8")


@cache
def _unwanted_styles() -> list[str]:
    """Plotly adds inline styles for geographic maps, against the policy, unless these ids are taken."""
    return re.findall(r'getElementById\("([0-9a-f]{64})"\)', _asset("plotly.min.js"))


@cache
def _inlined() -> dict[str, Any]:
    style, *scripts = map(_asset, (STYLE, *SCRIPTS))
    policy = _policy(" ".join(map(_hash, scripts)), _hash(style), "'none'")
    return {"style": style, "scripts": scripts, "policy": policy}


@cache
def _templates() -> "Environment":
    import jinja2  # Commands load the application but rarely render a page.

    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("app.dashboard"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    templates.filters |= wording.FILTERS
    templates.globals["unwanted_styles"] = _unwanted_styles
    return templates
