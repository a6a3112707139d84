"""The study's SIP settings in pjsua2's terms."""

import ctypes
import itertools
from pathlib import Path

import pjsua2 as pj

from wozline.audio.g711 import RATE
from wozline.client.lines.listening import authorities
from wozline.config.lines import SipSettings
from wozline.config.secrets import sip_password

_SPARE_CALLS = 8  # so that the station sees, and counts, the calls that it has to refuse
_JITTER_MILLISECONDS = 2000
_DISCARD_NONE = 0
_CODECS = ("PCMU/8000/1", "PCMA/8000/1")


def start(endpoint: pj.Endpoint, settings: SipSettings, host: str, folder: Path, max_calls: int) -> None:
    endpoint.libCreate()
    endpoint.libInit(_endpoint(max_calls + _SPARE_CALLS))
    for transport in settings.transports:
        listener = pj.TransportConfig()
        listener.port, listener.boundAddress = settings.address_of(transport).port, _bound(host)
        listener.publicAddress = str(settings.public_address or "")
        if transport == "tls":
            _secure(listener.tlsConfig, settings, folder)
        kind = getattr(pj, f"PJSIP_TRANSPORT_{transport.upper()}")
        endpoint.transportCreate(kind, listener)
    endpoint.libStart()
    endpoint.audDevManager().setNullDev()
    endpoint.codecSetPriority("*", 0)
    for rank, codec in enumerate(_CODECS):
        endpoint.codecSetPriority(codec, 200 - rank)
        parameters = endpoint.codecGetParam(codec)
        # Concealment would put invented speech into the corpus.
        parameters.setting.plc = parameters.setting.vad = parameters.setting.penh = False
        endpoint.codecSetParam(codec, parameters)


def account(settings: SipSettings, host: str) -> pj.AccountConfig:
    config = pj.AccountConfig()
    config.idUri = f"sip:desk@{settings.authority}"
    media, (first, last) = config.mediaConfig, settings.rtp_ports
    media.transportConfig.port, media.transportConfig.portRange = first + first % 2, last - first - 2
    media.transportConfig.boundAddress = _bound(host)
    media.transportConfig.publicAddress = str(settings.media_address or settings.public_address or "")
    media.srtpUse = pj.PJMEDIA_SRTP_MANDATORY if settings.srtp == "required" else pj.PJMEDIA_SRTP_OPTIONAL
    media.srtpSecureSignaling = 0
    media.lockCodecEnabled = False
    if provider := settings.provider:
        transport = f";transport={provider.transport}"
        config.idUri = f"sip:{provider.user}@{provider.domain}"
        config.regConfig.registrarUri = f"sip:{provider.domain}{transport}"
        config.regConfig.timeoutSec = provider.register_seconds
        config.regConfig.registerOnAdd = False
        config.regConfig.retryIntervalSec = 0  # its own retries give up on some statuses
        config.natConfig.contactRewriteUse = int(settings.public_address is None)
        credentials = pj.AuthCredInfo("digest", "*", provider.auth_user or provider.user, 0, sip_password())
        config.sipConfig.authCreds.append(credentials)
        if provider.proxy:
            config.sipConfig.proxies.append(f"sip:{provider.proxy}{transport};lr")
    return config


def _endpoint(max_calls: int) -> pj.EpConfig:
    config = pj.EpConfig()
    config.uaConfig.threadCnt, config.uaConfig.mainThreadOnly = 0, True
    config.uaConfig.maxCalls = max_calls
    # The stack's own log names callers.
    config.logConfig.level = config.logConfig.consoleLevel = config.logConfig.msgLogging = 0
    media = config.medConfig
    media.clockRate, media.maxMediaPorts = RATE, 3 * max_calls
    media.noVad, media.ecTailLen, media.sndAutoCloseTime = True, 0, -1
    _keep_every_frame(media)
    return config


def _keep_every_frame(media: pj.MediaConfig) -> None:
    """A player skips frames to catch up; a recorder must not.

    The binding has no type for `jbDiscardAlgo`, so it is set as the field that follows `jbMax`.
    """
    media.jbMax = _JITTER_MILLISECONDS
    fields = ctypes.cast(int(media.this), ctypes.POINTER(ctypes.c_int))
    fields[next(n for n in itertools.count() if fields[n] == _JITTER_MILLISECONDS) + 1] = _DISCARD_NONE


def _secure(config: pj.TlsConfig, settings: SipSettings, folder: Path) -> None:
    config.CaListFile, config.verifyServer = str(authorities(settings, folder)), True
    config.proto = pj.PJ_SSL_SOCK_PROTO_TLS1_2 | pj.PJ_SSL_SOCK_PROTO_TLS1_3
    if settings.tls(folder) and settings.certificate and settings.key:
        config.certFile, config.privKeyFile = str(folder / settings.certificate), str(folder / settings.key)


def _bound(host: str) -> str:
    return "" if host == "0.0.0.0" else host
