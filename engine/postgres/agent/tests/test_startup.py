import member
import startup
from tests.fakes import PODS, STATE, PodTest, Reply, pods, state

EMPTY = Reply({"role": "uninitialized"})


class StartupTest(PodTest):
    def status_of(self, step: str) -> object:
        with self.assertRaises(SystemExit) as ended:
            startup.run(step)
        return ended.exception.code

    def test_who_creates_the_database(self) -> None:
        full = Reply({"role": "uninitialized", "database_system_identifier": "7"})
        for reason, recorded, peer, answer, status in (
            ("the first member, once the other is empty", "", "shop-2", EMPTY, 0),
            ("10 comes after 1", "", "shop-10", EMPTY, 0),
            ("no later member", "", "shop-0", EMPTY, startup.NO),
            ("nobody beside a member with data", "", "shop-2", full, startup.NO),
            ("nobody once Patroni knows of a database", "7", "shop-2", EMPTY, startup.NO),
        ):
            self.serve(STATE, state(initialize=recorded))
            self.serve(PODS, pods("shop-1", peer))
            self.serve(f"{peer} GET /patroni", answer)
            self.assertEqual(self.status_of("may_create_database"), status, reason)

    def test_neither_a_silent_member_nor_a_bad_list_permits_a_database(self) -> None:
        self.serve(STATE, Reply({}, 503), state())
        self.serve(PODS, Reply({}, 404), pods(), pods("shop-1", "shop-2"))
        has_data = Reply({"database_system_identifier": "7"})
        self.serve("shop-2 GET /patroni", TimeoutError(), Reply({"role": "replica"}), Reply(EMPTY.body, 500), has_data)
        self.assertEqual(self.status_of("may_create_database"), startup.NO)
        self.assertEqual(self.log.getvalue().count("waiting to hear that shop-2 hold no data"), 3)

    def test_a_replica_waits_for_a_peer_to_lead(self) -> None:
        self.serve(PODS, pods("shop-1"), pods("shop-0", "shop-1"))
        self.serve("shop-0 GET /leader", Reply({}, 503), Reply({}))
        self.assertEqual([startup.has_primary_or_no_peer() for _ in range(3)], [True, False, True])

    def test_huge_pages_are_off_unless_the_pod_has_some(self) -> None:
        (member.FILES / "patroni.json").write_text("{}")
        (member.FILES / "huge-pages").touch()
        startup.configure_patroni()
        self.assertEqual(
            sorted(file.stem for file in (member.RUN / "patroni").iterdir()), ["logs", "member", "password"]
        )
        (member.FILES / "huge-pages").unlink()
        startup.configure_patroni()
        self.assertEqual(self.configured("pages"), {"postgresql": {"parameters": {"huge_pages": "off"}}})

    def test_a_replica_is_restarted_only_once_it_can_take_the_lower_limit(self) -> None:
        recorded = iter((200, 200, 100))
        self.outputs["pg_controldata"] = lambda: f"max_connections setting: {next(recorded)}"
        self.serve("shop-1 POST /restart", Reply())
        self.assertEqual(self.status_of("apply_lower_limits"), 0)
        self.assertEqual((self.writes(), list(recorded)), (["shop-1 POST /restart"], []))
