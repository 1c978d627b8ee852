import ast
import re
import sysconfig
import unittest
from pathlib import Path

MODULES = sorted(Path(__file__).parent.parent.glob("*.py"))


class SourceTest(unittest.TestCase):
    def test_each_module_means_the_same_without_its_comment_lines(self) -> None:
        """scripts.go leaves them blank, and would do that inside a string too."""
        self.assertTrue(MODULES)
        for module in MODULES:
            source = module.read_text(encoding="utf-8")
            shipped = re.sub(r"(?m)^ *#.*$", "", source)
            self.assertEqual(ast.dump(ast.parse(shipped)), ast.dump(ast.parse(source)), module.name)

    def test_only_docstrings_begin_a_line_with_three_quotes(self) -> None:
        """scripts.go empties whatever does."""
        for module in MODULES:
            source = module.read_text(encoding="utf-8")
            kinds = (ast.Module, ast.ClassDef, ast.FunctionDef)
            nodes = [node for node in ast.walk(ast.parse(source)) if isinstance(node, kinds)]
            docstrings = filter(None, (ast.get_docstring(node, clean=False) for node in nodes))
            self.assertCountEqual(re.findall(r'(?ms)^ *"""(.*?)"""$', source), docstrings, module.name)

    def test_each_module_means_the_same_with_one_space_for_each_level(self) -> None:
        """scripts.go indents so. The strings that span lines are SQL, whose spacing does not count."""
        for module in MODULES:
            source = module.read_text(encoding="utf-8")
            shipped = re.sub(r"(?m)^(    )+", lambda spaces: " " * (len(spaces[0]) // 4), source)
            trees = [re.sub(r"\\n +", r"\\n ", ast.dump(ast.parse(text))) for text in (shipped, source)]
            self.assertEqual(trees[0], trees[1], module.name)

    def test_no_module_hides_one_of_the_standard_library(self) -> None:
        """The agent's directory comes first on the path, for barman-cloud's libraries too."""
        standard = {path.stem for path in Path(sysconfig.get_path("stdlib")).iterdir()}
        self.assertEqual(standard & {module.stem for module in MODULES}, set())
