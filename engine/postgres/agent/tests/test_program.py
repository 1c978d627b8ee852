import unittest
from unittest import mock

import member
import program
from program import Failure, Refusal
from tests.fakes import PodTest


class RunTest(unittest.TestCase):
    def test_passes_the_input_and_returns_the_output(self) -> None:
        self.assertEqual(program.run("cat", stdin="é\n"), "é")

    def test_fails_with_the_last_reason_on_one_line(self) -> None:
        with self.assertRaisesRegex(Failure, "^two lines$"):
            program.run("sh", "-c", "printf 'podwright: noise\\npodwright: two\\n lines\\n' >&2; exit 1")


class ProgramTest(PodTest):
    def test_retry_returns_the_first_success(self) -> None:
        self.assertEqual(program.retry(5, mock.Mock(side_effect=[OSError(), Failure(), 7]), "unused"), 7)

    def test_retry_gives_up_with_the_last_error(self) -> None:
        with self.assertRaisesRegex(Failure, "^no luck: 3$"):
            program.retry(2, mock.Mock(side_effect=map(OSError, range(1, 9))), "no luck")

    def test_retry_does_not_repeat_a_refusal(self) -> None:
        with self.assertRaises(Refusal):
            program.retry(5, mock.Mock(side_effect=[Refusal(), 7]), "unused")

    def test_main_tells_the_job_whether_to_try_again(self) -> None:
        for error, status in ((Refusal("never"), 64), (Failure("later"), 1)):
            with self.subTest(error), self.assertRaises(SystemExit) as ended:
                program.main(mock.Mock(side_effect=error))
            self.assertEqual((ended.exception.code, self.termination_log.read_text()), (status, f"{error}\n"))

    def test_a_member_that_goes_on_keeps_its_termination_message(self) -> None:
        with self.assertRaises(SystemExit):
            program.main(mock.Mock(side_effect=Refusal("never")), ends_container=False)
        self.assertEqual((self.log.getvalue(), self.termination_log.read_text()), ("podwright: never\n", ""))

    def test_a_private_file_is_written_again_only_if_it_differs_or_was_opened_up(self) -> None:
        file = member.RUN / "file"
        self.assertEqual([program.write_private(file, text) for text in (b"a", b"a", b"b")], [True, False, True])
        file.chmod(0o660)
        program.write_private(file, b"b")
        self.assertEqual((file.read_bytes(), file.stat().st_mode & 0o777), (b"b", 0o600))
