"""What `wozline serve` prints once the station is up."""

import logging

from wozline.cli.calls import describe_call
from wozline.config.study import Study
from wozline.errors import WozlineError

log = logging.getLogger(__name__)


async def welcome(study: Study, link: str, sample_call: bool) -> None:
    lines = [f"ready: {study.name}, in {study.mode} mode", f"  phone it at    {study.sip.uri}"]
    if study.phone.enabled:
        lines.append(f"  or in a tab    {study.phone.url}")
    lines.append(f"  sign in at     {link}" if link else f"  console        {study.console.url}")
    print("\n".join(lines), flush=True)
    if sample_call:
        from wozline.operations.sample import place_sample_call

        print("\nPlacing a sample call, in synthetic speech ...", flush=True)
        try:
            print(describe_call(await place_sample_call(study)), flush=True)
        except WozlineError as error:
            log.error("the sample call failed: %s", error)
        print("\nThe station keeps serving. Ctrl-C stops it.", flush=True)
