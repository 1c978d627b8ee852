import patroni
import recopy
from tests.fakes import PodTest, Reply

COPY = "shop-0 POST /reinitialize"
PRIMARY: patroni.Status = {
    "role": "primary",
    "state": "running",
    "timeline": 3,
    "database_system_identifier": "7",
    "xlog": {"location": 0x900},
}


class RecopyTest(PodTest):
    def copies(self, timeline: int, *positions: int, system: str = "7", gone: str = "t") -> bool:
        self.requests.clear()
        self.mount(PATRONI_RESTAPI_PASSWORD="secret")
        self.outputs = {"pg_ls_waldir": gone, "00000003.history": "1\t0/500\tno recovery target specified\n"}
        self.serve(COPY, Reply())
        duty = recopy.Recopy()
        for position in positions:
            xlog = {"replayed_location": position}
            status = {"role": "replica", "timeline": timeline, "database_system_identifier": system, "xlog": xlog}
            self.serve("shop-0 GET /patroni", Reply(status))
            duty.update(PRIMARY, [{"name": "shop-0", "host": "shop-0", "state": "running"}], 30)
            self.clock += 61
        return self.writes() == [COPY]

    def test_an_earlier_state_of_the_primary_is_copied_again(self) -> None:
        self.assertTrue(self.copies(3, 0x600, 0x600))
        self.assertTrue(self.copies(1, 0x500, 0x500))

    def test_a_replica_that_may_hold_more_is_kept(self) -> None:
        self.assertFalse(self.copies(1, 0x501, 0x501), "it went on after the fork")
        self.assertFalse(self.copies(2, 0x100, 0x100), "its timeline is no ancestor")
        self.assertFalse(self.copies(3, 0x600, 0x600, system="8"), "it is another database")

    def test_a_replica_that_can_still_catch_up_is_kept(self) -> None:
        self.assertFalse(self.copies(3, 0x600, 0x700), "it reads the archive")
        self.assertFalse(self.copies(3, 0x600, 0x600, gone="f"), "the primary has its WAL")
