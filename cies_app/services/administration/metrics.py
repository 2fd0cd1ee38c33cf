"""The whole site's figures for Prometheus. They come from the database, so any machine serves."""

from collections.abc import Iterator

from django.http import Http404
from django.utils import timezone
from django.utils.crypto import constant_time_compare
from prometheus_client import CollectorRegistry, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from cies_app.conf import setting
from cies_app.models import Job
from cies_app.services.administration import operations


def exposition(token: str) -> bytes:
    if not (setting("METRICS_TOKEN") and constant_time_compare(token, setting("METRICS_TOKEN"))):
        raise Http404
    registry = CollectorRegistry()
    registry.register(_Figures())
    return generate_latest(registry)


class _Figures(Collector):
    def collect(self) -> Iterator[GaugeMetricFamily]:
        every, now = Job.objects.all(), timezone.now()
        loads = operations.queue_loads(every)
        by_queue: dict[str, tuple[str, list[float]]] = {
            "jobs_waiting": ("Jobs that wait for a worker.", [each.waiting for each in loads]),
            "jobs_running": ("Jobs that a worker holds.", [each.running for each in loads]),
            "jobs_retrying": ("Waiting jobs that met a fault.", [each.retrying for each in loads]),
            "workers": ("Workers heard in the last minute.", [each.workers for each in loads]),
            "oldest_job_age_seconds": (
                "The age of the oldest waiting job.",
                [(now - (each.oldest or now)).total_seconds() for each in loads],
            ),
        }
        for name, (meaning, values) in by_queue.items():
            gauge = GaugeMetricFamily(f"cies_{name}", meaning, labels=["queue"])
            for load, value in zip(loads, values, strict=True):
                gauge.add_metric([load.queue.value], value)
            yield gauge
        yield GaugeMetricFamily(
            "cies_jobs_set_aside",
            "Jobs that wait for an administrator.",
            operations.still_set_aside(every).count(),
        )
        if time := operations.time_to_verdict(every):
            for name, value in {"median": time.median_seconds, "p90": time.slow_seconds}.items():
                yield GaugeMetricFamily(
                    f"cies_time_to_verdict_{name}_seconds", "Over the latest analyses.", value
                )
