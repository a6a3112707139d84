"""Settings from the environment, for what differs between the machines that share one study.toml."""

import os
from typing import Any, get_origin

from pydantic import BaseModel

from wozline.config.section import Section


def with_environment(study: type[BaseModel], document: dict[str, Any]) -> dict[str, Any]:
    """WOZLINE_SIP_PORT stands for `port` under `[sip]`. Commas part a list, and an empty value is none."""
    document = dict(document)
    for table, field in study.model_fields.items():
        section, written = field.annotation, document.get(table, {})
        if isinstance(section, type) and issubclass(section, Section) and isinstance(written, dict):
            given = {
                key: [part.strip() for part in value.split(",")]
                if get_origin(setting.annotation) is tuple
                else value
                for key, setting in section.model_fields.items()
                if (value := os.environ.get(f"WOZLINE_{table}_{key}".upper()))
            }
            if given:
                document[table] = written | given
    return document
