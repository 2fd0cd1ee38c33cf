"""An LTI 1.3 platform on loopback. It checks each signature. `product` says whose ways it has."""

import json
import secrets
import time
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from urllib.parse import parse_qsl, urlencode, urlsplit

import jwt
from cryptography.hazmat.primitives.asymmetric import rsa

from tests.cies_app.lti.launching import GRADES, LINKING, LTI, MEMBERS, TOOL
from tests.cies_app.lti.products import Plain, Refused

CLIENT, DEPLOYMENT, PAGE_SIZE = "cies-at-lms", "7", 2
PLATFORM = "https://purl.imsglobal.org/spec/lti-platform-configuration"


def new_key():
    return rsa.generate_private_key(public_exponent=65537, key_size=2048)


def form(action, fields, target="_self"):
    """A page that submits itself."""
    inputs = "".join(
        f'<input type="hidden" name="{name}" value="{escape(value)}">'
        for name, value in fields.items()
    )
    return (
        f'<form method="post" action="{escape(action)}" target="{target}">{inputs}</form>'
        "<script>document.forms[0].submit()</script>"
    )


class Lms:
    def __init__(self):
        self.key = new_key()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.lms = self
        self.issuer = self.url = f"http://127.0.0.1:{self._server.server_port}"
        Thread(target=self._server.serve_forever, args=[0.05], daemon=True).start()

    def stop(self):
        self._server.shutdown()
        self._server.server_close()

    def reset(self, tool_keys, tool_url="http://testserver"):
        self.tool_keys, self.tool_url = jwt.PyJWKSet.from_dict(tool_keys), tool_url
        self.issuer = self.url
        self.messages, self.tokens, self.assertions = {}, {}, set()
        self.members, self.columns, self.scores, self.links = [], {}, [], []
        # By the start of a path and query: the status to answer with, and its headers.
        self.faults = {}
        self.next_link = '<{}>; rel="next"'
        self.product, self.tool, self.requests = Plain(self), None, []
        # The tool's custom parameters, and changes to the platform's OpenID configuration.
        self.custom, self.misconfigured, self.begun = {}, {}, {}

    def registration_query(self):
        self.registration_token = secrets.token_hex()
        return {
            "openid_configuration": f"{self.url}/configuration",
            "registration_token": self.registration_token,
        }

    def registration(self, **changes):
        urls = {f"{name}_url": f"{self.url}/{name}" for name in ("login", "token", "jwks")}
        ids = {"issuer": self.url, "client_id": CLIENT, "deployment_ids": [DEPLOYMENT]}
        return {**ids, **urls, "unit": "physics", **changes}

    def message(self, subject, role, course="c1", activity=None, assignment=None):
        grades = {"lineitems": f"{self.url}/columns?type=1"}
        if activity:
            self.columns.setdefault(activity, {})
            grades["lineitem"] = f"{self.url}/columns/{activity}?type=1"
        return {
            "sub": subject,
            "given_name": subject.title(),
            "family_name": "<b>Zhang",
            "email": f"{subject}@example.edu",
            LTI + "message_type": "LtiResourceLinkRequest",
            LTI + "roles": [role],
            LTI + "tool_platform": {"product_family_code": self.product.family},
            LTI + "context": {"id": course, "title": "Physics 1"},
            LTI + "resource_link": {"id": activity or "menu", "title": "Pendulums"},
            LTI + "custom": {"cies_assignment": str(assignment.pk)} if assignment else {},
            GRADES + "claim/endpoint": grades,
        }

    def with_roster(self, message):
        service = {"context_memberships_url": f"{self.url}/members"}
        return message | {MEMBERS + "claim/namesroleservice": service}

    def choosing(self, subject, role):
        asked = {
            "deep_link_return_url": f"{self.url}/return?course=1&key=%22x",
            "accept_types": ["ltiResourceLink"],
            "data": "opaque",
        }
        kind = {LTI + "message_type": "LtiDeepLinkingRequest"}
        return self.message(subject, role) | kind | {LINKING + "deep_linking_settings": asked}

    def login_request(self, message):
        self.messages[hint := secrets.token_hex()] = message
        self.begun[hint] = time.time()
        target = "choose" if LINKING + "deep_linking_settings" in message else "launch"
        return {
            "iss": self.issuer,
            "client_id": CLIENT,
            "login_hint": message["sub"],
            "lti_message_hint": hint,
            "target_link_uri": f"{self.tool_url}/lti/{target}/",
        }

    def authorise(self, request, key=None, algorithm="RS256"):
        """The form that the browser takes to the tool. A claim set to None is left out."""
        expected = {
            "scope": "openid",
            "response_type": "id_token",
            "response_mode": "form_post",
            "prompt": "none",
            "client_id": CLIENT,
            "redirect_uri": f"{self.tool_url}/lti/launch/",
        }
        assert expected.items() <= request.items()
        message, now = self.messages.pop(request["lti_message_hint"]), int(time.time())
        assert request["login_hint"] == message["sub"]
        assert now - self.begun[request["lti_message_hint"]] < self.product.launch_seconds
        custom = {name: self.product.expand(each, message) for name, each in self.custom.items()}
        message = message | {LTI + "custom": custom | message[LTI + "custom"]}
        usual = {"iss": self.issuer, "aud": CLIENT, "iat": now, "exp": now + 600}
        usual |= {LTI + "version": "1.3.0", LTI + "deployment_id": DEPLOYMENT}
        claims = usual | {"nonce": request["nonce"]} | message
        signed = {name: value for name, value in claims.items() if value is not None}
        key = None if algorithm == "none" else key or self.key
        token = jwt.encode(signed, key, algorithm, headers={"kid": "lms"})
        return {"state": request["state"], "id_token": token}

    def from_tool(self, token, audience):
        key = self.tool_keys[jwt.get_unverified_header(token)["kid"]]
        checks = {"audience": audience, "issuer": CLIENT, "options": {"require": ["exp", "iat"]}}
        return jwt.decode(token, key, ["RS256"], **checks)

    def take_link(self, token):
        answer = self.from_tool(token, self.url)
        assert answer[LTI + "message_type"] == "LtiDeepLinkingResponse"
        assert (answer[LTI + "deployment_id"], answer[LINKING + "data"]) == (DEPLOYMENT, "opaque")
        (link,) = answer[LINKING + "content_items"]
        self.links.append(link)
        self.columns[f"a{len(self.links)}"] = link["lineItem"]
        return link

    def gradebook(self):
        """A score without points clears the cell."""
        latest = {(column, score["userId"]): score for column, score in self.scores}
        return {
            cell: score["scoreGiven"] / score["scoreMaximum"]
            for cell, score in latest.items()
            if "scoreGiven" in score
        }


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_GET(self):
        self.lms, url = self.server.lms, urlsplit(self.path)
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        self.fields = dict(parse_qsl(url.query) + parse_qsl(self.body))
        _, name, *rest = url.path.split("/")
        self.lms.requests.append(url.path)
        for start, (status, headers) in self.lms.faults.items():
            if self.path.startswith(start):
                return self.answer({}, status, headers)
        try:
            return getattr(self, f"at_{name}", self.nothing)(*rest)
        except (jwt.PyJWTError, PermissionError):
            return self.answer({}, 401)
        except Refused as refusal:
            return self.answer(refusal.args[1], refusal.args[0])

    do_POST = do_GET

    def answer(self, content, status=200, headers=None):
        is_page = isinstance(content, str)
        body = (content if is_page else json.dumps(content)).encode()
        self.send_response(status)
        kind = "text/html" if is_page else "application/json"
        for header in {
            "Content-Type": kind,
            "Content-Length": len(body),
            **(headers or {}),
        }.items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(body)

    def nothing(self, *_):
        self.answer({}, 404)

    def permit(self, scope):
        if self.lms.tokens.get(self.headers.get("Authorization")) != scope:
            raise PermissionError

    def at_jwks(self):
        key = jwt.algorithms.RSAAlgorithm.to_jwk(self.lms.key.public_key(), as_dict=True)
        self.answer({"keys": [key | {"kid": "lms", "alg": "RS256", "use": "sig"}]})

    def at_configuration(self):
        names = {"authorization_endpoint": "login", "token_endpoint": "token", "jwks_uri": "jwks"}
        names["registration_endpoint"] = "registrations"
        usual = {name: f"{self.lms.url}/{path}" for name, path in names.items()}
        usual["issuer"] = self.lms.issuer
        usual[PLATFORM] = {"product_family_code": self.lms.product.family}
        self.answer(usual | self.lms.product.configuration() | self.lms.misconfigured)

    def at_registrations(self):
        if self.headers.get("Authorization") != f"Bearer {self.lms.registration_token}":
            raise Refused(401, {"errorMessage": "This token is unknown"})
        tool = self.lms.tool = json.loads(self.body)
        assert (tool["application_type"], tool["response_types"]) == ("web", ["id_token"])
        assert tool["token_endpoint_auth_method"] == "private_key_jwt"
        self.lms.custom = tool[TOOL]["custom_parameters"]
        own = tool[TOOL] | self.lms.product.register(tool)
        self.answer(tool | {"client_id": CLIENT, TOOL: own})

    def at_tools(self):
        """Where an administrator has pasted an address."""
        address = escape(f"{self.fields['url']}?{urlencode(self.lms.registration_query())}")
        self.answer(
            f'<iframe title="Tool" src="{address}" width="900" height="400"></iframe>'
            "<script>onmessage = (event) => document.body.append(event.data.subject)</script>"
        )

    def at_course(self):
        request = self.lms.login_request(self.lms.messages.pop("page"))
        frame = '<iframe name="tool" title="Tool" width="900" height="500"></iframe>'
        self.answer(frame + form(f"{self.lms.tool_url}/lti/login/", request, "tool"))

    def at_login(self):
        self.answer(form(self.fields["redirect_uri"], self.lms.authorise(self.fields)))

    def at_return(self):
        self.answer(f"<p>Added {escape(self.lms.take_link(self.fields['JWT'])['title'])}</p>")

    def at_token(self):
        assertion = self.lms.from_tool(self.fields["client_assertion"], f"{self.lms.url}/token")
        if assertion["jti"] in self.lms.assertions or assertion["sub"] != CLIENT:
            raise PermissionError
        self.lms.assertions.add(assertion["jti"])
        self.lms.tokens[f"Bearer {(token := secrets.token_hex())}"] = self.fields["scope"]
        self.answer({"access_token": token, "token_type": "Bearer", "expires_in": 3600})

    def at_members(self):
        self.permit(MEMBERS + "scope/contextmembership.readonly")
        members = self.lms.product.roster()
        end = int(self.fields.get("from", 0)) + PAGE_SIZE
        later = self.lms.next_link.format(f"{self.lms.url}/members?from={end}")
        headers = {"Link": later} if end < len(members) else {}
        self.answer({"members": members[end - PAGE_SIZE : end]}, headers=headers)

    def at_columns(self, column=None, service=None):
        if column is None:
            self.permit(GRADES + "scope/lineitem.readonly")
            return self.answer(
                [
                    {"id": f"{self.lms.url}/columns/{key}?type=1", **item}
                    for key, item in self.lms.columns.items()
                ]
            )
        if service is None and column in self.lms.columns:
            self.permit(GRADES + "scope/lineitem.readonly")
            return self.answer({"scoreMaximum": 100, **self.lms.columns[column]})
        self.permit(GRADES + "scope/score")
        if column not in self.lms.columns or (service, self.fields.get("type")) != ("scores", "1"):
            return self.nothing()
        assert self.headers["Content-Type"] == "application/vnd.ims.lis.v1.score+json"
        score = json.loads(self.body)
        self.lms.product.take_score(column, score)
        self.lms.scores.append((column, score))
        return self.answer({})
