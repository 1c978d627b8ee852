#!/usr/bin/env python3
"""Runs beside PgBouncer, and offers what its console shows to Prometheus. The argument is the port.

An exporter that ends while PgBouncer has yet to listen would keep the Pod unready. This one only says that it is down.
"""

import os
import socket
import sys
from http.server import BaseHTTPRequestHandler
from socketserver import TCPServer

import pool_console
import program

MICROSECONDS = 1e-6
# By the console's command and column: the series' name, and the factor to its unit.
SERIES: dict[str, dict[str, tuple[str, float]]] = {
    "POOLS": {
        "cl_active": ("pools_client_active_connections", 1),
        "cl_waiting": ("pools_client_waiting_connections", 1),
        "sv_active": ("pools_server_active_connections", 1),
        "sv_idle": ("pools_server_idle_connections", 1),
        "maxwait": ("pools_client_maxwait_seconds", 1),
    },
    "STATS": {
        "total_xact_count": ("stats_sql_transactions_pooled_total", 1),
        "total_query_count": ("stats_queries_pooled_total", 1),
        "total_query_time": ("stats_queries_duration_seconds_total", MICROSECONDS),
        "total_wait_time": ("stats_client_wait_seconds_total", MICROSECONDS),
        "total_received": ("stats_received_bytes_total", 1),
        "total_sent": ("stats_sent_bytes_total", 1),
    },
}
ESCAPES = {ord("\\"): "\\\\", ord('"'): '\\"', ord("\n"): "\\n"}


def lines_of(command: str) -> list[str]:
    rows = pool_console.show(command)
    lines = []
    for column, (name, factor) in SERIES[command].items():
        lines.append(f"# TYPE pgbouncer_{name} {'counter' if name.endswith('_total') else 'gauge'}")
        for row in rows:
            labels = ",".join(f'{key}="{row[key].translate(ESCAPES)}"' for key in ("database", "user") if key in row)
            lines.append(f"pgbouncer_{name}{{{labels}}} {int(row[column]) * factor}")
    return lines


class Handler(BaseHTTPRequestHandler):
    timeout = 10

    def do_GET(self) -> None:
        try:
            lines = [*lines_of("POOLS"), *lines_of("STATS"), "pgbouncer_up 1"]
        except OSError:
            lines = ["pgbouncer_up 0"]
        self.send_response(200)
        self.send_header("content-type", "text/plain; version=0.0.4; charset=utf-8")
        self.end_headers()
        self.wfile.write("".join(line + "\n" for line in lines).encode())

    def log_message(self, *_: object) -> None:
        pass


class Server(TCPServer):
    allow_reuse_address = True
    address_family = socket.AF_INET6 if ":" in os.environ["POD_IP"] else socket.AF_INET


if __name__ == "__main__":
    program.main(lambda: Server((os.environ["POD_IP"], int(sys.argv[1])), Handler).serve_forever())
