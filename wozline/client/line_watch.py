"""How well a call's audio is arriving."""

from collections import deque

from wozline.client.hub_link import HubLink
from wozline.client.journal import Journal
from wozline.client.media import Media
from wozline.protocol.entries import Alarm
from wozline.protocol.hub import Pulse

_NO_AUDIO_SECONDS = 8


class LineWatch:
    def __init__(self, media: Media, journal: Journal, hub: HubLink) -> None:
        self._media = media
        self._journal = journal
        self._hub = hub
        self._readings = deque([(0.0, 0.0)], maxlen=5)  # time, and seconds missing by then
        self._expected_from = 0.0  # a call on hold sends nothing
        self._alarmed = False

    def look(self, at: float) -> None:
        if at - self._readings[-1][0] < 1:
            return
        then, missing_then = self._readings[0]
        self._readings.append((at, self._media.missing))
        if self._media.held:
            self._expected_from = at
        share = min(1, (self._media.missing - missing_then) / (at - then))
        self._hub.send(Pulse(call=self._journal.call, at=at, missing=share))
        silent = at - max(self._media.last_arrival, self._expected_from) >= _NO_AUDIO_SECONDS
        if silent != self._alarmed:
            self._alarmed = silent
            self._journal.add(Alarm(at=at, alarm="no-audio", raised=silent))
