"""JSON Schemas for editors, made from the specs. They keep to Draft 4, which Taplo supports."""

import inspect
import json
import re
from functools import cache
from typing import Any

from pydantic import BaseModel
from pydantic.json_schema import GenerateJsonSchema

from divesim.game.content.spec import Extension, Kind, Table


def schema_text(kind: Kind) -> str:
    schema = _generated(kind)
    schema["definitions"] = schema.pop("$defs", {})
    kind.refine_schema(schema)
    schema["properties"] |= _generated(Extension)["properties"]
    # Any value may be inherited, but for the name that says which entry of a list is meant.
    if required := schema.pop("required", None):
        schema["anyOf"] = [{"required": required}, {"required": ["extends"]}]
    for table in schema["definitions"].values():
        if "name" in table.pop("required", ()):
            table["required"] = ["name"]
            after = "For a new one, the name of the inherited one that it follows"
            table["properties"]["after"] = {"type": "string", "description": after}
    return json.dumps({"$schema": "http://json-schema.org/draft-04/schema#"} | schema, indent=2)


@cache
def descriptions(spec: type[BaseModel]) -> dict[str, str]:
    """Return each field's unit or meaning, from its `description` or its end-of-line comment."""
    comments = dict(re.findall(r"(?m)^    (\w+): .*  # (.*)$", inspect.getsource(spec)))
    fields = spec.model_fields.items()
    return {
        name: text for name, field in fields if (text := field.description or comments.get(name))
    }


def _generated(spec: type[BaseModel]) -> Table:
    return spec.model_json_schema(ref_template="#/definitions/{model}", schema_generator=_ForToml)


class _ForToml(GenerateJsonSchema):
    def nullable_schema(self, schema: Any) -> Table:
        """Drop null from an optional field's schema, because TOML has no null."""
        return self.generate_inner(schema["schema"])

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def model_schema(self, schema: Any) -> Table:
        table, spec = super().model_schema(schema), schema["cls"]
        for name, text in descriptions(spec).items():
            key = spec.model_fields[name].alias or name
            table["properties"][key]["description"] = text
        for field in table["properties"].values():
            if field.get("default") is None or "$ref" in field:
                field.pop("default", None)
        return table
