from unittest import mock

import pool_keeper
from tests.fakes import PodTest


class PoolKeeperTest(PodTest):
    def test_only_a_pause_that_has_succeeded_counts_as_held(self) -> None:
        start, session, keeper = mock.Mock(), mock.Mock(), pool_keeper.Keeper()
        self.patch("subprocess.Popen", start)
        keeper.hold(session)
        for status, pauses, is_held in ((None, 1, False), (2, 2, False), (0, 2, True)):
            start.return_value.poll.return_value = status
            keeper.hold(session)
            self.assertEqual((start.call_count, session.ask.called), (pauses, is_held), status)
