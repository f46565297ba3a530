"""The exporter's requests and the stand-in's replies, against GitHub's description. `make check-sources` runs it."""

import json
import re
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import jsonschema
import pytest

from harness.drops import cases, junit
from harness.exporter import metrics
from harness.github import ROUTES

DESCRIPTION = Path(__file__).parent / "node_modules/@octokit/openapi/generated/api.github.com.json"


def with_nulls(schema):
    """OpenAPI 3.0 says `nullable` where JSON Schema has the type null."""
    return {"anyOf": [{"type": "null"}, schema]} if schema.get("nullable") is True else schema


def pattern_of(route):
    """A Git reference, such as tags/v1, is the one parameter that may hold a slash."""
    return re.sub("{.*?}", "[^/]+", route.replace("/git/ref/{ref}", "/git/ref/.+"))


@pytest.fixture(scope="module")
def check():
    description = json.loads(DESCRIPTION.read_text(), object_hook=with_nulls)
    resolver = jsonschema.RefResolver.from_schema(description)

    def resolved(part):
        return resolver.resolve(part["$ref"])[1] if "$ref" in part else part

    def validate(value, schema):
        jsonschema.Draft4Validator(schema, resolver=resolver).validate(value)

    def check_exchange(target, status, body):
        url = urlsplit(target)
        routes = [route for route in description["paths"] if re.fullmatch(pattern_of(route), url.path)]
        [route] = [route for route in routes if route.startswith("/repos/")]
        operation = description["paths"][route]["get"]
        parameters = {each["name"]: each for each in map(resolved, operation["parameters"]) if each["in"] == "query"}
        for name, value in parse_qsl(url.query):
            validate(int(value) if value.isdigit() else value, parameters[name]["schema"])
        response = resolved(operation["responses"][str(status)])
        if "content" in response:
            validate(json.loads(body), response["content"]["application/json"]["schema"])

    return check_exchange


@pytest.fixture
def exchanges(github, config):
    """Of an import that uses every route, several pages, and every kind of run and artifact."""
    report = junit(cases("bert", 1))
    github.page_size = 2
    run = github.add_run(5, {"a": report, "b": report, "c": report}, conclusion="failure")
    github.run_again(run, {"a": report})
    github.run_again(run, {})
    run.artifacts[1].expired, run.artifacts[2].has_digest = True, False
    github.add_run(2, {"a": report}, origin="someone/project", event="pull_request")
    github.add_run(1, {}, conclusion=None)
    metrics(config())  # GitHub is asked for the default branch only when `branches` is not set.
    github.tags.add("release-1.0.0")
    for branch in ("release-1", "release-1.0.0"):
        github.add_run(1, {"a": report}, branch=branch)
    metrics(config(settings={"branches": ["main", "release-.*"]}))
    expired = f"/repos/example/project/actions/artifacts/{run.artifacts[1].id}/zip"
    github.handle(expired, github.requests[0].headers, True)
    return github.exchanges


def test_every_request_and_reply_is_as_described(check, exchanges):
    assert {request.kind for request, _ in exchanges} == set(ROUTES) - {"content"}
    assert {reply.status for _, reply in exchanges} == {200, 302, 404, 410}
    for request, reply in exchanges:
        check(request.target, reply.status, reply.body)


def test_a_wrong_one_would_be_noticed(check, exchanges):
    request, reply = exchanges[0]
    with pytest.raises(jsonschema.ValidationError):
        check(request.target, 200, reply.body.replace(b'"head_sha"', b'"sha"'))
    with pytest.raises(KeyError):
        check(request.target + "&sort=newest", 200, reply.body)
