"""Who may call the server, and what a browser may do with its pages."""

import ipaddress
import re
import secrets
from dataclasses import dataclass, field

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from readlevel.render.html import STYLE_SOURCE

_HOST = re.compile(r"(?:\[(?P<v6>[0-9a-f:.]+)\]|(?P<name>[^:\[\]]+))(?::\d+)?", re.IGNORECASE)
# The pages hold no data, and must load before they can ask for the token.
_GUARDED = ("/v1/", "/editor/")
_HEADERS = {
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


@dataclass(frozen=True, slots=True)
class Access:
    """`host` is the address that the server listens on."""

    host: str = "127.0.0.1"
    token: str | None = field(default=None, repr=False)


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower().removesuffix(".") == "localhost"


def content_policy(style_nonce: str | None = None) -> str:
    # A report is printed from a frame, which inherits the editor's policy.
    styles = f" 'nonce-{style_nonce}' {STYLE_SOURCE}" if style_nonce else ""
    return (
        f"default-src 'none'; script-src 'self'; style-src 'self'{styles}; img-src 'self' data:; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    )


class Guard:
    """Middleware that refuses a request before any of its body is read."""

    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app = app
        self._access = access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in {
                    **_HEADERS,
                    "Content-Security-Policy": content_policy(),
                }.items():
                    headers.setdefault(name, value)
            await send(message)

        answer = self._refusal(scope["path"], Headers(scope=scope)) or self._app
        return await answer(scope, receive, send_with_headers)

    def _refusal(self, path: str, headers: Headers) -> Response | None:
        # A site can point its own name at 127.0.0.1, and would then count as the same origin.
        if is_loopback(self._access.host) and not _names_loopback(headers.get("host", "")):
            return _problem(403, "The Host header is not this machine's. Use 127.0.0.1.")
        if not path.startswith(_GUARDED):
            return None
        if _is_cross_site(headers):
            return _problem(403, "Pages of other sites may not call this server.")
        if self._access.token and not _has_token(headers, self._access.token):
            message = "The token is missing or wrong. Send it as Authorization: Bearer TOKEN."
            return _problem(401, message, {"WWW-Authenticate": "Bearer"})
        return None


def _names_loopback(host_header: str) -> bool:
    host = _HOST.fullmatch(host_header)
    return host is not None and is_loopback(host["v6"] or host["name"])


def _is_cross_site(headers: Headers) -> bool:
    """Browsers say so themselves, which also holds behind a proxy. Else the origin tells."""
    if site := headers.get("sec-fetch-site"):
        return site not in ("same-origin", "none")
    origin = headers.get("origin")
    return (
        origin is not None and origin.partition("://")[2].lower() != headers.get("host", "").lower()
    )


def _has_token(headers: Headers, token: str) -> bool:
    scheme, _, given = headers.get("authorization", "").partition(" ")
    is_same = secrets.compare_digest(given.strip().encode("latin-1"), token.encode())
    return scheme.lower() == "bearer" and is_same


def _problem(status_code: int, message: str, headers: dict[str, str] | None = None) -> Response:
    return JSONResponse({"message": message}, status_code, headers)
