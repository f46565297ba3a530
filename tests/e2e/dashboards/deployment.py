"""Exporters and Prometheus servers for the dashboards to look at."""

import time

from dashboards import project as plan
from harness.exporter import write_config
from harness.monitoring import prometheus_config


def watch(start, exporters, remote_read):
    """A Prometheus that scrapes `exporters`, a dictionary by instance, and reads history from `remote_read`."""
    config = prometheus_config(next(iter(exporters.values())).address)
    targets = [{"targets": [one.address], "labels": {"instance": name}} for name, one in exporters.items()]
    config["scrape_configs"][0]["static_configs"] = targets
    (reader,) = config["remote_read"]
    config["remote_read"] = [reader | {"url": f"{exporters[name].url}/api/v1/read"} for name in remote_read]
    return start.prometheus(config)


def wait_for_scrapes(prometheus, instances):
    """Returns a time by which each instance has been scraped anew, whether it was up or not."""
    since = time.time()
    prometheus.wait_until(lambda: len(prometheus.api("query", query=f"timestamp(up) > {since}")["result"]) == instances)
    return time.time()


def serve(start, folder, project, **settings):
    """One exporter with the whole of a project, and a Prometheus with remote read that has scraped it."""
    project.write(folder, plan.ALWAYS)
    exporter = start.exporter(write_config(folder / "tcid.yml", **project.settings(folder) | settings))
    prometheus = watch(start, {"tcid": exporter}, remote_read=["tcid"])
    wait_for_scrapes(prometheus, 1)
    return exporter, prometheus
