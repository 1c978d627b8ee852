import pool_silence
from tests.fakes import Exit, PodTest


class PoolSilenceTest(PodTest):
    def test_a_busy_peer_is_not_silent(self) -> None:
        for case, (columns, is_silent) in {
            "a query is not acknowledged": ("01 20:0 01:4F0 00000006 26 0", True),
            "one packet was lost": ("01 20:0 01:14 00000001 26 0", False),
            "a peer without room answers": ("01 FFFF:0 04:4F0 00000000 26 1", False),
            "a peer without room does not": ("01 FFFF:0 04:4F0 00000000 26 3", True),
            "keepalives will end an idle connection": ("01 0:0 02:14 00000000 26 3", False),
            "PgBouncer has its own limit for connecting": ("02 1:0 01:4F0 00000006 26 0", False),
        }.items():
            row = f"0: 0100007F:A000 0200007F:1538 {columns}".split()
            self.assertEqual(pool_silence.is_silent(row), is_silent, case)

    def test_a_database_is_resumed_after_an_attempt_that_failed(self) -> None:
        sweeper, ports = pool_silence.Sweeper(), [set(), {40960}, set(), set()]
        self.patch("pool_silence.silent_ports", lambda: ports.pop(0))
        self.outputs = {"SERVERS": "database,local_port\napp,40960\nother,40961", "KILL": Exit("no answer")}
        sweeper.sweep()
        self.assertRaises(OSError, sweeper.sweep)
        self.outputs["DATABASES"] = "name,database,paused\napp,app,1\nother,other,0"
        sweeper.sweep()
        sweeper.sweep()
        changes = [statement for statement in self.statements if "SHOW" not in statement]
        self.assertEqual(changes, ['KILL "app";\nRECONNECT', 'RESUME "app"'])
