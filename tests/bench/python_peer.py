"""Serves the series of a text file through prometheus_client, as a hand-written exporter would."""
# For the whole file, because an inline ignore would be an error wherever the library is not installed.
# mypy: disable-error-code="import, no-untyped-call, arg-type"

import sys
from pathlib import Path
from wsgiref.simple_server import make_server

from prometheus_client import CollectorRegistry, make_wsgi_app
from prometheus_client.parser import text_fd_to_metric_families


class Fixed:
    """Hands out ready-made families, which costs the library less than a Gauge for each series."""

    def __init__(self, path: Path) -> None:
        with path.open() as lines:
            self._families = list(text_fd_to_metric_families(lines))

    def collect(self) -> list[object]:
        return list(self._families)


def main() -> None:
    registry = CollectorRegistry()
    registry.register(Fixed(Path(sys.argv[1])))
    server = make_server("127.0.0.1", 0, make_wsgi_app(registry))
    print(f"listening on 127.0.0.1:{server.server_port}", flush=True)
    server.serve_forever()


if __name__ == "__main__":
    main()
