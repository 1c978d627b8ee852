import json
import os
import unittest
from unittest import mock

import api_server
import disks


def file_system(blocks: int, free: int, available: int) -> os.statvfs_result:
    return os.statvfs_result((4096, 4096, blocks, free, available, 0, 0, 0, 0, 255))


class DisksTest(unittest.TestCase):
    def report(self, wal: os.statvfs_result) -> list[object]:
        def statvfs(path: os.PathLike[str]) -> os.statvfs_result:
            return wal if str(path) == "/pgwal" else file_system(1000, 520, 520)

        environment = mock.patch.dict(os.environ, PODWRIGHT_WAL_DIR="/pgwal/wal")
        with environment, mock.patch("os.statvfs", statvfs), mock.patch.object(api_server, "annotate_own_pod") as write:
            disks.report_if_full()
        return [json.loads(call.args[1])["volumes"] for call in write.call_args_list]

    def test_a_disk_with_only_roots_blocks_left_is_full(self) -> None:
        volumes = {"data": {"bytes": 4096000, "usedPercent": 45}, "wal": {"bytes": 409600, "usedPercent": 100}}
        self.assertEqual(self.report(file_system(100, 5, 0)), [volumes])

    def test_a_start_with_room_writes_nothing(self) -> None:
        self.assertEqual(self.report(file_system(100, 20, 20)), [])
