import ast
from collections import Counter
from pathlib import Path

MODULES = sorted((Path(__file__).parents[1] / "scrapemind").rglob("*.py"))


def test_no_folder_holds_more_than_15_modules():
    [(folder, count)] = Counter(module.parent for module in MODULES).most_common(1)
    assert count <= 15, folder


def test_no_public_class_name_has_two_meanings():
    tops = (node for module in MODULES for node in ast.parse(module.read_text("utf-8")).body)
    names = Counter(node.name for node in tops if isinstance(node, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1 and name[0] != "_"] == []
