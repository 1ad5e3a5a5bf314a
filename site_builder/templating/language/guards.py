"""Rewrites a template's tree so that each expression runs through `_run`, the page's Evaluation.

An expression that fails or waits then costs only its own place in the page.
"""

from collections import deque
from typing import Any, cast

from jinja2 import Environment, nodes
from jinja2.compiler import CodeGenerator, Frame
from jinja2.nodes import Const, Expr, Node
from jinja2.visitor import NodeTransformer

from site_builder.errors import suggest
from site_builder.templating.language.tags import content
from site_builder.templating.language.translate import BRACE, Tag
from site_builder.templating.tokens import HANG, UNHANG

_REQUESTS = ("results", "constant", "run")
_MUTATORS = ("append", "extend", "insert", "update", "add", "pop", "remove", "setdefault", "clear", "sort")


def call(method: str, *args: Node) -> nodes.Call:
    """The node for `_run.method(*args)`."""
    return nodes.Call(nodes.Getattr(nodes.Name("_run", "load"), method, "load"), list(args), [], None, None)


def lazy(expression: Node) -> nodes.Call:
    """The node for `lambda: expression`."""
    return nodes.Call(nodes.Name("_lambda", "load"), [expression], [], None, None)


class LazyCodeGenerator(CodeGenerator):
    """Compiles `lazy`, as Jinja has no node for a function and allows no new ones."""

    def visit_Call(self, node: nodes.Call, frame: Frame, forward_caller: bool = False) -> None:
        if isinstance(node.node, nodes.Name) and node.node.name == "_lambda":
            self.write("(lambda: ")
            self.visit(node.args[0], frame)
            self.write(")")
        else:
            super().visit_Call(node, frame, forward_caller=forward_caller)


class Guards(NodeTransformer):
    def __init__(self, name: str, tags: list[Tag], environment: Environment) -> None:
        self.name, self.environment = name, environment
        # The tree holds no source text. Its nodes are visited in the order of their tags.
        self.tags = {word: deque(t for t in tags if t.keyword == word) for word in ("{{", "claim", "block")}

    def checked(self, expression: Node) -> Expr:
        return cast(Expr, self.visit(expression))

    def place(self, line: int) -> Const:
        return Const((self.name, line))

    def guard(self, expression: Expr, line: int, target: Node | None = None) -> nodes.Call:
        return call("guard", self.place(line), lazy(_critical_if_mutating(expression)), Const(_shape(target)))

    def visit_Output(self, node: nodes.Output) -> Node:
        for index, child in enumerate(node.nodes):
            if isinstance(child, nodes.TemplateData):
                child.data = child.data.replace(BRACE, "{")
            else:
                tag, value = self.tags["{{"].popleft(), lazy(_critical_if_mutating(self.checked(child)))
                node.nodes[index] = call("put", self.place(tag.line), Const(content(tag.text)), value)
        return node

    def visit_Filter(self, node: nodes.Filter | nodes.Test) -> Node:
        kind = type(node).__name__.lower()
        known = self.environment.filters if kind == "filter" else self.environment.tests
        if node.name in known or node.node is None:
            return self.generic_visit(node)
        return call("fail", Const(f"There is no {kind} {node.name!r}.{suggest(node.name, known)}"))

    visit_Test = visit_Filter

    def visit_Assign(self, node: nodes.Assign) -> list[Node]:
        node.node = self.guard(self.checked(node.node), node.lineno, node.target)
        return [node, nodes.Output([call("new_errors")])]

    def visit_ExprStmt(self, node: nodes.ExprStmt) -> list[Node]:
        node.node = self.guard(self.checked(node.node), node.lineno)
        return [node, nodes.Output([call("new_errors")])]

    def visit_With(self, node: nodes.With) -> Node:
        self.generic_visit(node)
        node.values = [self.guard(v, node.lineno, t) for t, v in zip(node.targets, node.values, strict=True)]
        return node

    def visit_If(self, node: nodes.If) -> Node:
        if node.elif_:
            second, *others = node.elif_
            nested = nodes.If(second.test, second.body, others, node.else_, lineno=second.lineno)
            node.elif_, node.else_ = [], [nested]
        skipped = _when_skipped(node)
        self.generic_visit(node)
        test = call(
            "undecided", self.place(node.lineno), lazy(_critical_if_mutating(call("truth", node.test)))
        )
        return nodes.If(test, skipped, [nodes.If(call("decided"), node.body, [], [])], node.else_)

    def visit_For(self, node: nodes.For) -> Node:
        skipped = [*_early_requests(node), *_when_skipped(node)]
        self.generic_visit(node)
        items = call("items", node.iter, Const(_shape(node.target)))
        test = call("undecided", self.place(node.lineno), lazy(_critical_if_mutating(items)))
        node.iter = call("decided")
        if node.test:
            node.test = call("keeps", self.place(node.lineno), lazy(node.test))
        return nodes.If(test, skipped, [], [node])

    def visit_CallBlock(self, node: nodes.CallBlock) -> list[Node]:
        if getattr(node.call.node, "name", "") == "_claim":
            tag, requests = self.tags["claim"].popleft(), _early_requests(node.call)
            self.generic_visit(node)
            check = lazy(_Witness().visit(node.call.args[0]))
            node.call = call("claim", self.place(tag.line), Const(content(tag.text)), check)
            return [*requests, node]
        self.generic_visit(node)
        node.call.args.insert(0, node.call.node)
        node.call.node = nodes.Getattr(nodes.Name("_run", "load"), "bind", "load")
        node.call = call("call_block", self.place(node.lineno), lazy(node.call))
        return [node]

    def visit_Block(self, node: nodes.Block) -> list[Node]:
        hangs = self.tags["block"].popleft().hangs
        self.generic_visit(node)
        return _hanging(node) if hangs else [node]

    def visit_Include(self, node: nodes.Include) -> list[Node]:
        self.load(node, "optional" if node.ignore_missing else "wanted")
        return [nodes.Output([call("new_errors")]), *_hanging(node)]

    def visit_Import(self, node: nodes.Import | nodes.FromImport | nodes.Extends) -> Node:
        self.load(node, "needed")
        return node

    visit_FromImport = visit_Extends = visit_Import

    def load(self, node: Any, need: str) -> None:
        name = lazy(self.checked(node.template))
        node.template = call("template", self.place(node.lineno), name, Const(need))
        node.with_context = True  # or Jinja would keep an imported file's values from one build to the next


class _Witness(NodeTransformer):
    """Makes a claim's check report the values that it reads and compares."""

    def visit_Compare(self, node: nodes.Compare) -> Node:
        self.generic_visit(node)
        operands = nodes.List([node.expr, *(operand.expr for operand in node.ops)])
        return call("compare", operands, Const([operand.op for operand in node.ops]))

    def visit_Name(self, node: Expr) -> Node:
        self.generic_visit(node)
        return call("witness", node, Const(node.name if isinstance(node, nodes.Name) else ""))

    visit_Call = visit_Getattr = visit_Getitem = visit_Name


def _hanging(node: Node) -> list[Node]:
    return [nodes.Output([nodes.TemplateData(HANG)]), node, nodes.Output([nodes.TemplateData(UNHANG)])]


def _shape(target: Node | None) -> tuple[Any, ...] | None:
    return tuple(map(_shape, target.items)) if isinstance(target, nodes.Tuple) else None


def _mutates(node: Node) -> bool:
    return any(getattr(each.node, "attr", "") in _MUTATORS for each in _within(node, nodes.Call))


def _critical_if_mutating(expression: Expr) -> Expr:
    """Makes the page give up if an expression that changes a list or dict fails, as it is then incomplete."""
    return call("all_or_nothing", lazy(expression)) if _mutates(expression) else expression


def _within(node: Node, kind: Any) -> list[Any]:
    return [*([node] if isinstance(node, kind) else []), *node.find_all(kind)]


def _when_skipped(node: nodes.If | nodes.For) -> list[Node]:
    """What runs in place of a block whose test is unknown: all that the block might set is unknown too."""
    targets: list[Expr] = [nodes.NSRef(each.name, each.attr) for each in node.find_all(nodes.NSRef)]
    inner = {each.name for each in node.find_all(nodes.Name) if each.ctx == "store"}
    targets = [target for target in targets if getattr(target, "name", "") not in inner]
    if isinstance(node, nodes.If):
        inner |= {macro.name for macro in node.find_all(nodes.Macro)}
        targets += [nodes.Name(name, "store") for name in sorted(inner)]
    body: list[Node] = [nodes.Assign(target, call("decided")) for target in targets]
    if _mutates(node) or any(node.find_all((nodes.Import, nodes.FromImport, nodes.Extends))):
        body.append(nodes.ExprStmt(call("give_up", call("decided"))))
    return [*body, nodes.Output([call("skipped")])]


def _early_requests(node: Node) -> list[Node]:
    """The requests in `node` whose arguments are literals, to be made even if it is not reached."""
    branches = list(node.find_all((nodes.If, nodes.CondExpr)))
    requests: list[Node] = []
    for each in _within(node, nodes.Call):
        if getattr(each.node, "name", "") not in _REQUESTS:
            continue
        variable_parts = list(each.find_all((nodes.Name, nodes.Filter, nodes.Test)))
        has_only_literals = len(variable_parts) == 1  # the function's own name
        is_conditional = any(each in _within(branch, nodes.Call) for branch in branches)
        if has_only_literals and not is_conditional:
            requests.append(nodes.ExprStmt(call("request", lazy(each))))
    return requests
