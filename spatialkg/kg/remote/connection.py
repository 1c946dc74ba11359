"""HTTP to a triplestore: credentials from the environment, retries, and errors that say what failed."""

import os
import re
from collections.abc import Mapping
from http import HTTPStatus
from urllib.parse import urlsplit

import requests
from requests.adapters import HTTPAdapter, Retry
from requests.auth import AuthBase, HTTPBasicAuth, HTTPDigestAuth

from spatialkg.errors import InputError, SpatialKGError
from spatialkg.files.limits import Limit
from spatialkg.version import __version__

__all__ = ["Connection", "RemoteError"]

_RESPONSE = Limit(1_000_000_000, "bytes", "a triplestore's response")
_TIMEOUTS = (10, 600)
"""Seconds to connect, and to wait for the next bytes."""
_RETRY = Retry(
    total=4,
    backoff_factor=0.5,
    status_forcelist=(408, 429, 502, 503, 504),
    allowed_methods=None,  # Every request of ours can be repeated: the data has no blank nodes.
    raise_on_status=False,
)
_LOOPBACK = ("127.0.0.1", "localhost", "::1")
_CREDENTIALS = "SPATIALKG_USER and SPATIALKG_PASSWORD, or SPATIALKG_TOKEN"
_UNENCRYPTED = (
    "which http:// would send unencrypted: use https://, or, "
    "on a network that you trust, set SPATIALKG_PLAIN_HTTP=1"
)


class RemoteError(SpatialKGError):
    """A triplestore that cannot be reached, refuses a request, or gives an answer that cannot be trusted."""


class _Bearer(AuthBase):
    def __init__(self, token: str) -> None:
        if not re.fullmatch(r"[!-~]+", token):
            raise InputError("SPATIALKG_TOKEN holds characters that no bearer token has")
        self._token = token

    def __call__(self, request: requests.PreparedRequest) -> requests.PreparedRequest:
        request.headers["Authorization"] = f"Bearer {self._token}"
        return request


class Connection:
    """One URL of a triplestore. Redirects are not followed.

    A token goes with every request, as some servers never ask for it. A password waits until it is asked
    for, since only the challenge tells whether Digest can keep it off the wire.
    """

    def __init__(self, url: str) -> None:
        try:
            parts = urlsplit(url)
        except ValueError as error:
            raise InputError(f"the endpoint is not a URL: {error}") from error
        if "@" in parts.netloc:
            raise InputError(f"keep credentials out of the URL: set {_CREDENTIALS}")
        if parts.scheme not in ("http", "https") or not parts.hostname:
            raise InputError(f"{url!r} is not an http:// or https:// URL")
        self.url = url
        self._name = url.partition("?")[0]  # The parameters may hold a key.
        self._trusted = (
            parts.scheme == "https"
            or parts.hostname in _LOOPBACK
            or os.environ.get("SPATIALKG_PLAIN_HTTP") == "1"
        )
        self._token = os.environ.get("SPATIALKG_TOKEN", "").strip()
        self._user = os.environ.get("SPATIALKG_USER")
        self._session = requests.Session()
        self._session.trust_env = parts.hostname not in _LOOPBACK
        self._session.headers["User-Agent"] = f"spatialkg/{__version__}"
        self._session.mount(f"{parts.scheme}://", HTTPAdapter(max_retries=_RETRY))
        if self._token and self._trusted:
            self._session.auth = _Bearer(self._token)

    def send(
        self,
        method: str,
        body: bytes | None = None,
        headers: Mapping[str, str] | None = None,
        parameters: Mapping[str, str] | None = None,
        *,
        absent_ok: bool = False,
    ) -> bytes:
        """The body of the response to a request.

        Raises:
            RemoteError: There is no complete, successful response after the retries.
        """
        try:
            while True:
                with self._session.request(
                    method,
                    self.url,
                    params=parameters,
                    data=body,
                    headers=headers,
                    timeout=_TIMEOUTS,
                    allow_redirects=False,
                    stream=True,
                ) as response:
                    content = bytearray()
                    for block in response.iter_content(1 << 16):
                        content += block
                        _RESPONSE.check(len(content), self._name)
                if not self._answer_challenge(response):
                    break
        except requests.RequestException as error:
            cause: BaseException = error
            while deeper := cause.__cause__ or cause.__context__:
                cause = deeper
            raise self.error(f"cannot be reached: {cause}") from error
        if not (absent_ok and response.status_code == HTTPStatus.NOT_FOUND):
            self._check(response, content)
        return bytes(content)

    def error(self, cause: str) -> RemoteError:
        """An error about this URL."""
        return RemoteError(f"{self._name} {cause}")

    def _answer_challenge(self, response: requests.Response) -> bool:
        """Take up the password if the response asks for credentials and it is yet to be tried."""
        tried = isinstance(self._session.auth, HTTPBasicAuth | HTTPDigestAuth)
        if response.status_code not in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN) or tried:
            return False
        password = os.environ.get("SPATIALKG_PASSWORD", "")
        if self._user and re.search(r"(?i)\bdigest\s", response.headers.get("WWW-Authenticate", "")):
            self._session.auth = HTTPDigestAuth(self._user, password)
        elif (self._user or self._token) and not self._trusted:
            raise self.error(f"wants credentials, {_UNENCRYPTED}")
        elif self._user:
            self._session.auth = HTTPBasicAuth(self._user.encode(), password.encode())
        else:
            return False
        return True

    def _check(self, response: requests.Response, content: bytearray) -> None:
        status = response.status_code
        if status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
            cause = "refuses the credentials in" if self._session.auth else "wants credentials: set"
            raise self.error(f"{cause} {_CREDENTIALS} (HTTP {status})")
        if response.is_redirect:
            raise self.error(f"redirects to {response.headers['Location']!r}: give that URL, if you trust it")
        if status >= HTTPStatus.MULTIPLE_CHOICES:
            words = re.sub(r"<[^<>]*>(?=[\s<])|[\x00-\x1f\x7f]", " ", content[:2000].decode(errors="replace"))
            withheld = f" (it was not given SPATIALKG_TOKEN, {_UNENCRYPTED})"
            advice = withheld if self._token and not self._trusted else ""
            raise self.error(f"answered HTTP {status}: {' '.join(words.split())[:300]}{advice}")
        if response.headers.get("X-SQL-State") == "S1TAT":  # Virtuoso's "anytime" answers.
            raise self.error("ran out of time, and gave only part of the answer")
