"""OpenID Connect: sending a browser to the platform, and checking what it comes back with.

The browser is given a secret. The state is the time and that secret's digest, and the nonce is the
state's MAC. So a login stores nothing, and only a launch that the platform signed is written down.
"""

import hashlib
import hmac
import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlencode

import jwt

from quizrl.course.lti.keys import ALGORITHM, PlatformKeys
from quizrl.course.lti.messages import Refused, text
from quizrl.course.lti.registration import Addresses, Platform

LOGIN_SECONDS = 600
MAX_TOKEN = 100_000
AGAIN = "Open the link in the LMS again."
_SKEW_SECONDS = 60


@dataclass(frozen=True)
class Login:
    url: str = field(repr=False)
    state: str = field(repr=False)
    browser_secret: str = field(repr=False)


def _check_login(platform: Platform, asked: Mapping[str, str]) -> None:
    client = asked.get("client_id") or platform.client_id
    if (asked.get("iss"), client) != (platform.issuer, platform.client_id):
        raise Refused(
            "this is not the LMS, or the client ID, that is registered for the course. "
            "Staff can correct that on its LMS page."
        )
    if not asked.get("login_hint"):
        raise Refused(f"the LMS did not say who is signing in. {AGAIN}")


def begin(
    platform: Platform, own: Addresses, asked: Mapping[str, str], secret: bytes, now: float
) -> Login:
    """The answer to a platform's request to log in."""
    _check_login(platform, asked)
    browser_secret = secrets.token_urlsafe(32)
    state = f"{int(now)}-{_digest(browser_secret)}"
    query = {
        "scope": "openid",
        "response_type": "id_token",
        "response_mode": "form_post",
        "prompt": "none",
        "client_id": platform.client_id,
        "redirect_uri": own.launch,
        "state": state,
        "nonce": _nonce(secret, state),
        **{name: asked[name] for name in ("login_hint", "lti_message_hint") if name in asked},
    }
    joint = "&" if "?" in platform.login_url else "?"
    return Login(platform.login_url + joint + urlencode(query), state, browser_secret)


def began_in(state: str, browser_secret: str) -> bool:
    """Whether the browser that holds this secret is the one that was given the state."""
    return hmac.compare_digest(state.partition("-")[2].encode(), _digest(browser_secret).encode())


def verified_claims(
    platform: Platform, keys: PlatformKeys, token: str, state: str, secret: bytes, now: float
) -> dict[str, Any]:
    """The claims of an ID token that the platform made for us, in answer to this state."""
    forged = Refused(f"the launch was not signed by the registered LMS for this course. {AGAIN}")
    if len(token) > MAX_TOKEN or not (token + state).isascii():
        raise forged
    try:
        if not (key := keys.find(str(jwt.get_unverified_header(token).get("kid")))):
            raise forged
        claims = jwt.decode(
            token,
            key,
            algorithms=[ALGORITHM],
            audience=platform.client_id,
            issuer=platform.issuer,
            leeway=_SKEW_SECONDS,
            options={"require": ["exp", "iat", "nonce"]},
        )
    except (jwt.ExpiredSignatureError, jwt.ImmatureSignatureError):
        raise Refused(
            f"the launch is out of date. {AGAIN} If that fails, a server's clock is wrong."
        ) from None
    except (jwt.PyJWTError, RecursionError):
        raise forged from None
    is_ours_alone = claims["aud"] in (platform.client_id, [platform.client_id])
    if claims.get("azp", platform.client_id if is_ours_alone else None) != platform.client_id:
        raise forged
    if not hmac.compare_digest(text(claims, "nonce").encode(), _nonce(secret, state).encode()):
        raise Refused(f"the launch does not answer a sign-in that began here. {AGAIN}")
    if now > expiry(state):
        raise Refused(f"signing in took too long. {AGAIN}")
    return claims


def expiry(state: str) -> float:
    """When a state that has been verified stops working."""
    return int(state.partition("-")[0]) + LOGIN_SECONDS


def _nonce(secret: bytes, state: str) -> str:
    return hmac.new(secret, f"nonce {state}".encode(), "sha256").hexdigest()


def _digest(words: str) -> str:
    return hashlib.sha256(words.encode()).hexdigest()
