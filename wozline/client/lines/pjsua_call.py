"""One call on pjsua2.

Its objects may be made and freed only on the thread that runs the stack, so none is left to the collector.
"""

import asyncio
import contextlib
import ctypes
import re
import threading
import time
from collections import deque

import numpy as np
import pjsua2 as pj

from wozline.audio import g711
from wozline.audio.g711 import RATE, SILENCE
from wozline.client.lines.line import KEYS, Connection

_UNREAD_FRAMES = 3000
_ACK_SECONDS = 35
_INFO_ARRIVED = (pj.PJSIP_EVENT_RX_MSG, "INFO", pj.PJSIP_TSX_STATE_TRYING)
_SIGNAL = re.compile(r"^signal *= *(1[0-5]|[0-9*#A-D])\s*$", re.IGNORECASE | re.MULTILINE)


def _first_byte(vector: pj.ByteVector) -> int:
    """A vector starts with the address of its bytes. The binding would copy them one by one."""
    return ctypes.c_void_p.from_address(int(vector.this)).value or 0


class Port(pj.AudioMediaPort):  # type: ignore[misc]
    """Its callbacks run on the stack's clock thread. Freeing one crashes the stack, so they are reused."""

    def __init__(self) -> None:
        super().__init__()
        self.heard: deque[bytes] = deque(maxlen=_UNREAD_FRAMES)
        self.unsent = bytearray()
        self.lock = threading.Lock()
        form = pj.MediaFormatAudio()
        form.init(pj.PJMEDIA_FORMAT_PCM, RATE, 1, 20_000, 16)
        self.createPort("wozline", form)
        self.__disown__()  # so that it is never freed, not even as the stack stops

    def onFrameReceived(self, frame: pj.MediaFrame) -> None:
        if frame.type == pj.PJMEDIA_FRAME_TYPE_AUDIO:
            self.heard.append(ctypes.string_at(_first_byte(frame.buf), len(frame.buf)))

    def onFrameRequested(self, frame: pj.MediaFrame) -> None:
        with self.lock:
            pcm = bytes(self.unsent[: frame.size]).ljust(frame.size, b"\0")
            del self.unsent[: frame.size]
        frame.type = pj.PJMEDIA_FRAME_TYPE_AUDIO
        frame.buf.resize(len(pcm))
        ctypes.memmove(_first_byte(frame.buf), pcm, len(pcm))


class _Call(pj.Call):  # type: ignore[misc]
    def __init__(self, account: pj.Account, id: int, connection: "PjsuaConnection") -> None:
        super().__init__(account, id)
        self._connection = connection

    def onCallState(self, _event: pj.OnCallStateParam) -> None:
        info = self.getInfo()
        self._connection.on_state(info.state)

    def onCallMediaState(self, _event: pj.OnCallMediaStateParam) -> None:
        self._connection.on_media()

    def onDtmfDigit(self, event: pj.OnDtmfDigitParam) -> None:
        if event.method == pj.PJSUA_DTMF_METHOD_RFC2833 and event.digit in KEYS:
            self._connection.keys.append(event.digit)

    def onCallTsxState(self, event: pj.OnCallTsxStateParam) -> None:
        """Keys by INFO. Some gateways send * and # as 10 and 11, and the stack would take either for a 1."""
        change = event.e.body.tsxState
        if (change.type, change.tsx.method, change.tsx.state) == _INFO_ARRIVED and (
            signal := _SIGNAL.search(change.src.rdata.wholeMsg)
        ):
            self._connection.keys.append(KEYS[int(signal[1])] if signal[1].isdigit() else signal[1].upper())

    def onCallTransferRequest(self, request: pj.OnCallTransferRequestParam) -> None:
        request.statusCode = pj.PJSIP_SC_DECLINE

    def onCallReplaceRequest(self, request: pj.OnCallReplaceRequestParam) -> None:
        request.statusCode = pj.PJSIP_SC_DECLINE


class PjsuaConnection(Connection):
    line = "sip"

    def __init__(self, account: pj.Account, id: int, spare_ports: deque[Port], dead_seconds: float) -> None:
        super().__init__()
        self._call: _Call | None = _Call(account, id, self)
        self._spare_ports = spare_ports
        self._port: Port | None = None
        self._dead_seconds = dead_seconds
        self._settled = asyncio.Event()
        self._audio_index: int | None = None
        self._packets = 0
        self._counted = self._last_packet = time.monotonic()

    @property
    def over(self) -> bool:
        """The stack has let go of the call."""
        return self._call is None

    async def answer(self) -> None:
        try:
            if self._call:
                self._port = self._spare_ports.popleft() if self._spare_ports else Port()
                self._port.heard.clear()
                acceptance = pj.CallOpParam(True)
                acceptance.statusCode, acceptance.opt.videoCount = pj.PJSIP_SC_OK, 0
                self._call.answer(acceptance)
                await asyncio.wait_for(self._settled.wait(), _ACK_SECONDS)
        except (pj.Error, TimeoutError):
            self.closed = True

    async def refuse(self) -> None:
        self.end(pj.PJSIP_SC_BUSY_HERE)

    def receive(self) -> bytes:
        now = time.monotonic()
        if now - self._counted > 0.5:
            self._count_packets(now)
        frames = self._port.heard if self._port else deque()
        pcm = b"".join(frames.popleft() for _ in range(len(frames)))
        ulaw = g711.encode(np.frombuffer(pcm, np.int16))
        # The stack makes up silence when nothing comes, which would hide one-way audio from the alarm.
        made_up = self._last_packet < self._counted and not ulaw.strip(SILENCE)
        return b"" if self.held or made_up else ulaw

    def send(self, ulaw: bytes) -> None:
        if self._port:
            with self._port.lock:
                self._port.unsent += g711.decode(ulaw).tobytes()

    def clear(self) -> None:
        if self._port:
            with self._port.lock:
                self._port.unsent.clear()

    async def hang_up(self) -> None:
        self.end(pj.PJSIP_SC_DECLINE)

    def end(self, status: int) -> None:
        """The status is for a call that has not been answered."""
        if self._call:
            ending = pj.CallOpParam()
            ending.statusCode = status
            with contextlib.suppress(pj.Error):
                self._call.hangup(ending)
        self.on_state(pj.PJSIP_INV_STATE_DISCONNECTED)
        if self._port:
            self.clear()
            self._spare_ports.append(self._port)
            self._port = None

    def on_state(self, state: int) -> None:
        if state == pj.PJSIP_INV_STATE_DISCONNECTED:
            # Freed any later, it would hang up the next call that gets its number.
            self._call, self.closed = None, True
        if state in (pj.PJSIP_INV_STATE_CONFIRMED, pj.PJSIP_INV_STATE_DISCONNECTED):
            self._settled.set()

    def on_media(self) -> None:
        """Each re-INVITE may give the call a new place in the stack's mixer."""
        if not (self._call and self._port):
            return
        info = self._call.getInfo()  # its parts die with it
        self.held = True
        for media in info.media:
            if media.type == pj.PJMEDIA_TYPE_AUDIO and media.status == pj.PJSUA_CALL_MEDIA_ACTIVE:
                self.held = media.dir != pj.PJMEDIA_DIR_ENCODING_DECODING
                self._audio_index = media.index
                with contextlib.suppress(pj.Error):
                    audio = self._call.getAudioMedia(media.index)
                    audio.startTransmit(self._port)
                    self._port.startTransmit(audio)
                return

    def _count_packets(self, now: float) -> None:
        before, self._counted = self._packets, now
        if self._call and self._audio_index is not None:
            with contextlib.suppress(pj.Error):
                statistics = self._call.getStreamStat(self._audio_index)
                self._packets = statistics.rtcp.rxStat.pkt
        if self.held or self._packets != before:
            self._last_packet = now
        elif now - self._last_packet > self._dead_seconds:
            self.closed = True
