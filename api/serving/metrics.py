"""Prometheus metrics."""

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

from services.wiring import Services


class Metrics:
    def __init__(self, services: Services) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self.commands = Histogram(
            "footfall_command_seconds",
            "From a command's body to its answer, the commit included",
            buckets=(0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5),
            registry=registry,
        )
        self.refusals = Counter("footfall_refusals", "Requests turned down", ["status", "code"], registry=registry)
        streams = Gauge("footfall_open_streams", "Event streams open on this node", registry=registry)
        streams.set_function(services.streams.open.total)
        lag = Gauge("footfall_projection_lag", "Log positions that the history has yet to reach", registry=registry)
        lag.set_function(lambda: max(0, services.aggregates.position - services.follower.position))
