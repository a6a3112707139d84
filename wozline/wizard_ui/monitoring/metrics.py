"""The station's figures in Prometheus's format. They are counts and times, never anything said."""

from collections.abc import Iterator

from prometheus_client import CollectorRegistry, Counter, Histogram, ProcessCollector, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric

from wozline.protocol import entries
from wozline.wizard_ui.hub import Hub, LiveCall
from wozline.wizard_ui.monitoring.alarms import NAMES, Alarms
from wozline.wizard_ui.monitoring.readings import Reading

_BUCKETS = (0.1, 0.25, 0.5, 1, 2, 3, 5, 10, 30)
_OF_A_CLIENT = (
    (GaugeMetricFamily, "room", "Further calls that it would take"),
    (GaugeMetricFamily, "registered", "Whether it is registered with the provider"),
    (CounterMetricFamily, "answered", "Calls that it has answered"),
    (GaugeMetricFamily, "memory_bytes", "Its resident memory"),
    (CounterMetricFamily, "cpu_seconds", "Its processor time"),
    (GaugeMetricFamily, "descriptors", "Its open files and sockets"),
    (GaugeMetricFamily, "threads", "Its threads"),
)


class Metrics:
    def __init__(self, hub: Hub, alarms: Alarms) -> None:
        self.reading = Reading()
        self._hub, self._alarms = hub, alarms
        self._registry = registry = CollectorRegistry()
        self._ended = Counter("wozline_calls_ended", "Calls by their ending", ["ending"], registry=registry)
        self._recognition = Histogram(
            "wozline_recognition_seconds",
            "From the end of a turn's pause to its first hypothesis",
            buckets=_BUCKETS,
            registry=registry,
        )
        ProcessCollector("wozline_console", registry=registry)
        registry.register(self)

    def page(self) -> bytes:
        return generate_latest(self._registry)

    def count(self, call: LiveCall) -> None:
        """Takes the call's newest entry."""
        match call.journal[-1]:
            case entries.Closed(ending=ending):
                self._ended.labels(ending).inc()
            case entries.Heard(at=at, turn=turn):
                earlier = (
                    entry for entry in reversed(call.journal[:-1]) if getattr(entry, "turn", 0) == turn
                )
                if isinstance(ended := next(earlier, None), entries.TurnEnded):
                    self._recognition.observe(at - ended.at)

    def collect(self) -> Iterator[Metric]:
        reading, stored = self.reading, self.reading.stored
        for name, meaning, value in (
            ("calls_live", "Calls under way", sum(not call.closed for call in self._hub.calls.values())),
            ("wizards", "Wizards at a console", len(self._hub.wizards())),
            ("clients", "Telephone clients connected", len(reading.clients)),
            ("server_up", "Whether a speech server answers", reading.server_up),
            ("database_up", "Whether the database answers", stored is not None),
            ("disk_free_bytes", "Room on the study's disk", reading.free_bytes),
            ("backlog_turns", "Turns that wait for recognition", stored.waiting_turns if stored else None),
            ("minutes_today", "Minutes of billed calls", stored.minutes_today if stored else None),
        ):
            if value is not None:
                yield GaugeMetricFamily(f"wozline_{name}", meaning, float(value))
        alarm = GaugeMetricFamily("wozline_alarm", "Whether an alarm is raised", labels=["name"])
        for name in NAMES:
            alarm.add_metric([name], name in self._alarms.raised)
        yield alarm
        yield from self._of_clients()

    def _of_clients(self) -> Iterator[Metric]:
        for kind, field, meaning in _OF_A_CLIENT:
            family = kind(f"wozline_client_{field}", meaning, labels=["client"])
            for status in self.reading.clients:
                if (value := getattr(status, field)) is not None:
                    family.add_metric([status.client], value)
            yield family
        refused = CounterMetricFamily("wozline_client_refused", "Calls refused", labels=["client", "cause"])
        for status in self.reading.clients:
            for cause, count in status.refused.items():
                refused.add_metric([status.client, cause], count)
        yield refused
