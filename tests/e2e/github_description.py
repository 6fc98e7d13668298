"""Checks requests against GitHub's published OpenAPI description, from @octokit/openapi."""

import json
import re
import subprocess
from functools import cache
from pathlib import Path

import jsonschema
from harness import need

PACKAGE = Path(__file__).with_name("github_api")
EDITIONS = ("api.github.com", "ghes-3.17")


@cache
def description(edition):
    installed = PACKAGE / "node_modules/@octokit/openapi"
    pinned = json.loads((PACKAGE / "package.json").read_text())["devDependencies"]
    receipt = PACKAGE / "node_modules/.package-lock.json"
    if not receipt.exists() or f'"{pinned["@octokit/openapi"]}"' not in receipt.read_text():
        subprocess.run([need("npm"), "ci", "--ignore-scripts"], cwd=PACKAGE, check=True)
    return json.loads((installed / f"generated/{edition}.json").read_text())


def find_operation(api, request):
    """The operation and its path's parameters. As in OpenAPI, literal parts go first."""
    for template in sorted(api["paths"], key=lambda template: template.count("{")):
        operation = api["paths"][template].get(request.method.lower())
        if operation and template.count("/") == request.path.count("/"):
            pairs = list(zip(template.split("/"), request.path.split("/"), strict=True))
            if all(part == given or part.startswith("{") for part, given in pairs):
                return operation, {part[1:-1]: given for part, given in pairs if part != given}
    raise jsonschema.ValidationError(f"there is no {request.method} {request.path}")


def inlined(schema, api):
    """The schema with each reference replaced by what it refers to."""
    if not isinstance(schema, dict):
        return schema
    if "$ref" in schema:
        return inlined(api["components"]["schemas"][schema["$ref"].split("/")[-1]], api)
    return {key: inlined(value, api) for key, value in schema.items()}


def check(value, schema):
    jsonschema.Draft4Validator(schema | {"additionalProperties": False}).validate(value)


def validate_request(request):
    """Raises ValidationError, also for a parameter or a field that GitHub does not describe."""
    for edition in EDITIONS:
        api = description(edition)
        operation, in_path = find_operation(api, request)
        parameters = [
            api["components"]["parameters"][each["$ref"].split("/")[-1]] if "$ref" in each else each
            for each in operation.get("parameters", [])
        ]
        for place, given in (("path", in_path), ("query", request.query)):
            schemas = {each["name"]: each["schema"] for each in parameters if each["in"] == place}
            numbers = {
                name: int(text)
                for name, text in given.items()
                if schemas.get(name, {}).get("type") == "integer" and re.fullmatch(r"\d+", text)
            }
            check(given | numbers, {"properties": schemas})
        content = operation.get("requestBody", {}).get("content", {})
        if content or request.raw:
            media = request.headers.get("content-type")
            if media not in content:
                raise jsonschema.ValidationError(f"the body cannot be {media}")
            check(request.json, inlined(content[media]["schema"], api))
