"""A live call's entries, on their way to disk and to the console."""

import asyncio

from wozline.client.hub_link import HubLink
from wozline.corpus.recording import Recording
from wozline.protocol.entries import Entry
from wozline.protocol.hub import Logged


class Journal:
    def __init__(self, call: str, recording: Recording, hub: HubLink) -> None:
        self.call = call
        self._recording = recording
        self._hub = hub
        self._logged: list[Logged] = []
        self.grown = asyncio.Event()
        self.complete = False
        self.erased = False  # its files were taken away under it
        self._turns = 0

    def new_turn(self) -> int:
        """Both speakers' turns are numbered in one series."""
        self._turns += 1
        return self._turns

    def add(self, entry: Entry) -> None:
        if not self.complete:
            self._logged.append(Logged(call=self.call, number=len(self._logged), entry=entry))
            self._recording.add_entry(entry)
            self._hub.send(self._logged[-1])
            self.grown.set()

    def resend(self) -> None:
        for logged in self._logged:
            self._hub.send(logged)

    def finish(self) -> None:
        self.complete = True
        self.grown.set()
