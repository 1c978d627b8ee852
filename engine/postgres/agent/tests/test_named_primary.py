import member
import named_primary
from tests import ROOT
from tests.fakes import PodTest, Reply

FAILOVER = "shop-1 POST /failover"


class NamedPrimaryTest(PodTest):
    def setUp(self) -> None:
        super().setUp()
        self.serve("shop-1 GET /patroni", Reply({}))
        self.serve("shop-1 GET /cluster", Reply({"members": [{"name": "shop-0", "host": "shop-0", "role": "leader"}]}))

    def name(self, request: str, has_primary: bool) -> None:
        self.serve(FAILOVER, Reply())
        (member.FILES / "named-primary").write_text(request)
        named_primary.follow({"state": "running", "cluster_unlocked": not has_primary})

    def test_only_the_named_member_takes_over(self) -> None:
        self.name("shop-10 2", has_primary=False)
        self.assertEqual(self.writes(), [])
        self.name("shop-1 2", has_primary=False)
        self.assertEqual(self.sent(FAILOVER), [{"candidate": "shop-1"}])

    def test_the_lock_of_a_dead_primary_does_not_use_the_request_up(self) -> None:
        self.name("shop-1 2", has_primary=True)
        self.name("shop-1 2", has_primary=False)
        self.assertEqual(self.writes(), [FAILOVER])

    def test_a_request_that_outlasts_its_outage_does_not_decide_the_next(self) -> None:
        self.serve("shop-0 GET /patroni", Reply({"role": "primary", "state": "running"}))
        self.name("shop-1 2", has_primary=True)
        self.name("shop-1 2", has_primary=False)
        self.assertEqual((self.writes(), (ROOT / "volume/pg17.main.named").read_text()), ([], "shop-1 2"))
        self.name("shop-1 3", has_primary=False)
        self.assertEqual(self.writes(), [FAILOVER])
