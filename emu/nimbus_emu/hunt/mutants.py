"""Finds the small mistakes that could be made in a C++ file."""

from collections.abc import Iterator
from typing import NamedTuple

import tree_sitter_cpp
from tree_sitter import Language, Node, Parser

_BOUNDS = {"<": "<=", "<=": "<", ">": ">=", ">=": ">"}
_OPERATORS = {"==": "!=", "!=": "==", "+": "-", "-": "+", "*": "/", "&&": "||", "||": "&&"}
_HAS_CONDITION = ("if_statement", "while_statement", "conditional_expression")
_STATEMENTS = ("expression_statement", "break_statement", "continue_statement")
_TEXTS = ("string_literal", "raw_string_literal", "char_literal")
# These are evaluated by the compiler, and a mutant is switched on at run time.
_CONSTANT = ("static_assert_declaration", "template_argument_list", "array_declarator", "ERROR")


class Mutant(NamedTuple):
    file: str
    line: int
    start: int
    end: int
    kind: str
    old: str
    # "" for a statement that is deleted.
    new: str
    is_condition: bool = False

    def __str__(self) -> str:
        change = f"{self.old}  ->  {self.new}" if self.new else self.old
        return f"{self.file}:{self.line}: {self.kind}: {change}"


def _text(node: Node | None) -> str:
    return node.text.decode() if node and node.text else ""


def _on_one_line(node: Node) -> str:
    if node.start_point.row == node.end_point.row or node.type in _TEXTS:
        return _text(node)
    return " ".join(_on_one_line(each) for each in node.children if each.type != "comment")


def _is_left_alone(node: Node) -> bool:
    """Constants, and the wording of the log."""
    if node.type in ("declaration", "function_definition", "field_declaration", "init_statement"):
        return any(_text(each) == "constexpr" for each in node.children)
    call = node.children[0] if node.type == "expression_statement" else node
    is_logging = _text(call.child_by_field_name("function")).startswith("log_")
    return node.type in _CONSTANT or is_logging


def _of_binary(node: Node) -> Iterator[tuple[str, str, bool]]:
    parts = [each for each in node.children if each.type != "comment"]
    left, operator, right = map(_on_one_line, parts)
    if operator in _BOUNDS:
        yield "changed bound", f"{left} {_BOUNDS[operator]} {right}", False
    is_about_text = operator == "+" and any(mark in left + right for mark in ('"', "string"))
    if operator in _OPERATORS and not is_about_text:
        yield "changed operator", f"({left}) {_OPERATORS[operator]} ({right})", False
    if operator in ("&&", "||"):
        yield from (("dropped condition", kept, True) for kept in (left, right))


def _changes_to(node: Node) -> Iterator[tuple[Node, str, str, bool]]:
    if node.type in _HAS_CONDITION and not any(each.type == "constexpr" for each in node.children):
        condition = node.child_by_field_name("condition")
        if condition and condition.type == "condition_clause":
            condition = condition.child_by_field_name("value")
        if condition and condition.type != "declaration":
            yield condition, "negated condition", f"!({_on_one_line(condition)})", True
    elif node.type == "binary_expression":
        yield from ((node, *change) for change in _of_binary(node))
    elif (node.type in _STATEMENTS and _text(node) != ";") or _text(node) == "return;":
        yield node, "deleted statement", "", False
    elif node.parent and node.parent.type in ("argument_list", "return_statement"):
        if node.type in ("true", "false"):
            yield node, "changed argument", str(node.type == "false").lower(), False
        elif node.type == "number_literal":
            yield node, "changed argument", f"{_text(node)} + 1", False


def mutants_of(file: str, source: bytes) -> Iterator[Mutant]:
    waiting = [(Parser(Language(tree_sitter_cpp.language())).parse(source).root_node, False)]
    while waiting:
        node, is_in_function = waiting.pop()
        if _is_left_alone(node):
            continue
        for place, kind, new, is_condition in _changes_to(node) if is_in_function else ():
            span = place.start_point.row + 1, place.start_byte, place.end_byte
            yield Mutant(file, *span, kind, _on_one_line(place), new, is_condition)
        is_in_function |= node.type == "compound_statement"
        # The condition of `if constexpr` is a constant, and its branches are not.
        is_fixed = any(each.type == "constexpr" for each in node.children)
        inside = (
            each for each in node.children if not (is_fixed and each.type == "condition_clause")
        )
        waiting += reversed([(each, is_in_function) for each in inside])
