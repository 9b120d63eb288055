"""What ruff and djlint have no rule for."""

import ast

from django.conf import settings

MAX_TEMPLATE_LINE = 120


def test_no_template_has_a_long_line():
    long = [
        f"{path.name}:{number}"
        for path in (settings.ASSETS / "templates").rglob("*.*")
        for number, line in enumerate(path.read_text().splitlines(), 1)
        if len(line) > MAX_TEMPLATE_LINE
    ]
    assert long == []


def is_squeezed(node):
    """`a, b = x, y`."""
    if not isinstance(node, ast.Assign):
        return False
    sides = (node.targets[0], node.value)
    if not all(isinstance(side, ast.Tuple) for side in sides):
        return False
    return not any(isinstance(x, ast.Starred) for side in sides for x in side.elts)


def test_each_assignment_has_a_line_of_its_own():
    squeezed = [
        f"{path}:{node.lineno}"
        for package in settings.ASSETS.glob("*/__init__.py")
        for path in package.parent.rglob("*.py")
        if "migrations" not in path.parts
        for node in ast.walk(ast.parse(path.read_text()))
        if is_squeezed(node)
    ]
    assert squeezed == []
