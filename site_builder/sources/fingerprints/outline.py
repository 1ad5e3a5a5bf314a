"""A module cut into the pieces that a result can depend on, without comments, docstrings or layout."""

import ast
import sys
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from site_builder.errors import LabError
from site_builder.sources.digests import digest
from site_builder.sources.fingerprints import canonical
from site_builder.sources.fingerprints.pieces import Piece, piece_of
from site_builder.sources.fingerprints.purity import (
    CONSTRUCTS,
    EXPERIMENT,
    LIBRARY,
    PROJECT,
    PURE,
    STEP,
    Purity,
)
from site_builder.sources.module import Module
from site_builder.sources.syntax import (
    GRID,
    OPTIONS,
    Chain,
    Function,
    Import,
    Names,
    bound,
    callee,
    chain,
    functions,
    imported,
)

NO_EFFECT = sys.stdlib_module_names | {"site_builder"}  # importing these changes no result
SCHEDULING = ("timeout", "alone", "gpus")  # options that say how a task runs, not what it gives
READ_ANNOTATIONS = ("functools.singledispatch", "functools.singledispatchmethod", "numba.jit", "numba.njit")
NOTHING = Piece("")
SIMPLE_METHODS = ("__init__", "__post_init__", "__repr__", "__str__", "__call__")


class Imported(NamedTuple):
    """A module that is imported at this point of the code."""

    module: str
    is_used: bool  # False if nothing mentions the name, so that it can only be there for its effect
    is_lazy: bool  # it runs only when the name is first used


@dataclass
class Outline:
    digest: str = ""  # of all its code but its experiments' options
    annotations: Piece = NOTHING  # those that were taken out of the other pieces
    bodies: dict[str, Piece] = field(default_factory=dict)  # of functions and methods: they count if they ran
    definitions: dict[str, Piece] = field(default_factory=dict)  # less bodies: they count if they are reached
    effects: list[Piece | Imported] = field(default_factory=list)  # all other statements: they always count
    imports: dict[str, set[Chain]] = field(default_factory=dict)  # what each imported name stands for
    methods: dict[str, dict[str, Piece]] = field(default_factory=dict)  # by class, their signatures
    bases: dict[str, list[Chain]] = field(default_factory=dict)  # by class
    open_classes: set[str] = field(default_factory=set)  # a library may look up any of their methods
    has_class_hooks: bool = False  # it has code that runs whenever a subclass is defined
    deferred: dict[str, int] = field(default_factory=dict)  # where experiments' options take work to evaluate

    @property
    def statements(self) -> list[Piece]:
        """Its effects other than imports."""
        return [each for each in self.effects if isinstance(each, Piece)]

    @property
    def imported_modules(self) -> list[str]:
        return [each.module for each in self.effects if isinstance(each, Imported)]


def outline(module: Module, roles: Mapping[str, str]) -> Outline:
    """`roles` says what the module's imported names are."""
    try:
        return _Cutter(module, roles).cut()
    except LabError, SyntaxError:  # importing it will say what is wrong
        return Outline(digest(module.source), effects=[Piece(digest(module.source))])


class _Cutter:
    def __init__(self, module: Module, roles: Mapping[str, str]) -> None:
        self.package, self.roles, self.tree = module.package, roles, module.parse()
        canonical.drop_prose(self.tree)
        self.names = Names(self.tree, module.package)
        self.purity = Purity(self.tree, self.names, module.name)
        self.outline = Outline(imports=self.names.imports)
        constants = (node for node in self.tree.body if isinstance(node, ast.Assign | ast.AnnAssign))
        self.constants = {name: node for node in constants for name in bound(node)}
        loads = (node for node in ast.walk(self.tree) if isinstance(node, ast.Name))
        self.mentioned = {node.id for node in loads if isinstance(node.ctx, ast.Load)}
        self.bindings = Counter(name for node in self.tree.body for name in bound(node))
        self.bindings.update({name: len(targets) for name, targets in self.names.imports.items()})
        self.changeable: set[str] = set()  # names whose value a later statement may change or consume
        self.stateful: set[str] = set()  # names whose value came of an effect
        self.effects_so_far = 0
        self.has_statements = False

    def cut(self) -> Outline:
        self._cut_bodies()
        bodies = {name: body.digest for name, body in self.outline.bodies.items() if OPTIONS not in name}
        self.outline.digest = digest([canonical.written(self.tree), bodies])
        for node in self._with_items_filled_in(self.tree.body):
            if imports := list(imported(node, self.package)):
                self._sort_import(node, imports)
            else:
                self._sort_statement(node)
        return self.outline

    def _with_items_filled_in(self, statements: list[ast.stmt]) -> list[ast.stmt]:
        """Reads `TABLE = {}` and the `TABLE["key"] = value` lines right after it as one dict."""
        merged: list[ast.stmt] = []
        for node in statements:
            match merged[-1:], node:
                case (
                    [ast.Assign([ast.Name(name)], ast.Dict() as table)],
                    ast.Assign([ast.Subscript(ast.Name(owner), ast.Constant() as key)], value),
                ) if owner == name:
                    table.keys.append(key)
                    table.values.append(value)
                case _:
                    merged.append(node)
        return merged

    def _cut_bodies(self) -> None:
        """Takes the functions' bodies, their annotations and our decorators' options out of the tree."""
        code: dict[str, list[ast.AST]] = {}
        globals_of: dict[str, set[str]] = {}
        annotations = canonical.take_variable_annotations(self.tree)
        for name, function in functions(self.tree):
            if options := self._take_options(name, function):
                code.setdefault(name + OPTIONS, []).extend(options)
                lasting = [each for each in options if getattr(each, "arg", "") not in (*SCHEDULING, "title")]
                code.setdefault(name + GRID, []).extend(lasting)
            if not self._decorator_reads_annotations(function):
                annotations += canonical.take_annotations(function)
            canonical.take_variable_annotations(function)
            used = canonical.global_names(function)
            globals_of.setdefault(name, set()).update(used)
            texts = [*function.body, *(self.constants[name] for name in used if name in self.constants)]
            canonical.number_locals(function, used.union(*map(canonical.words_in, texts)))
            code.setdefault(name, []).append(ast.Module(function.body, []))
            is_generator = any(isinstance(node, ast.Yield | ast.YieldFrom) for node in ast.walk(function))
            function.body = [ast.Pass()] if is_generator else []  # calling a generator runs none of its body
        self.outline.annotations = piece_of(annotations, self.package)
        for name, nodes in code.items():
            piece = piece_of(nodes, self.package)
            if name in globals_of:
                piece = replace(piece, names=frozenset(n for n in piece.names if n[0] in globals_of[name]))
            self.outline.bodies[name] = piece

    def _take_options(self, name: str, function: Function) -> list[ast.AST]:
        """A grid is no part of a trial's code, and a time limit is no part of a step's."""
        options: list[ast.AST] = []
        for index, decorator in enumerate(function.decorator_list):
            role = self.roles.get(self.names.full(callee(decorator)))
            if role == EXPERIMENT and isinstance(decorator, ast.Call):
                if self._roles_needed(self.purity.of(decorator)):
                    self.outline.deferred[name] = index
                options += [*decorator.args, *map(_without_plain_title, decorator.keywords)]
                function.decorator_list[index] = decorator.func
            elif (
                role == STEP
                and isinstance(decorator, ast.Call)
                and not self._roles_needed(self.purity.of(decorator))
            ):
                options += decorator.keywords
                decorator.keywords = [each for each in decorator.keywords if each.arg not in SCHEDULING]
                if not decorator.keywords and not decorator.args:
                    function.decorator_list[index] = decorator.func
        return options

    def _decorator_reads_annotations(self, function: Function) -> bool:
        listed = any(self.names.full(callee(each)) in READ_ANNOTATIONS for each in function.decorator_list)
        return listed or bool(self._roles_needed(self.purity.of_decorators(function.decorator_list)))

    def _roles_needed(self, needs: set[str]) -> set[str]:
        """Our own decorators aside."""
        return {self.roles.get(need, PROJECT) for need in needs} - {EXPERIMENT, STEP}

    def _sort_import(self, node: ast.stmt, imports: list[Import]) -> None:
        for each in imports:
            self.outline.definitions[each.name] = Piece(digest([each.target, self.effects_so_far]))
            is_whole = each.loads == ".".join(each.target)  # else `import a.b` may be there for b's effect
            is_used = is_whole and each.name in self.mentioned
            self.outline.effects.append(Imported(each.loads, is_used, bool(getattr(node, "is_lazy", False))))
        if any(map(self._place_matters, imports)):
            self._add_effect(Piece(digest(canonical.written(node))))

    def _place_matters(self, each: Import) -> bool:
        package = each.target[0]
        if each.name == "*" or self.bindings[each.name] > 1 or package == "__future__":
            return True
        return self.has_statements and package not in NO_EFFECT and self.roles.get(package) != LIBRARY

    def _sort_statement(self, node: ast.stmt) -> None:
        """Order matters to a name that is bound twice or comes of an effect: its statements are effects."""
        self.has_statements = True
        names, whole = bound(node), piece_of([node], self.package)
        is_value = not isinstance(node, Function | ast.ClassDef)
        mentions = {name[0] for name in whole.names}
        roles = self._roles_needed(self.purity.of_statement(node))
        is_pure = roles <= {PURE} and "__lazy_modules__" not in names
        is_object = is_value and roles - {PURE} == {CONSTRUCTS}
        is_object = is_object and names <= self.mentioned and not mentions & self.changeable
        is_tainted = is_value and bool(_evaluated_names(node) & self.stateful)
        self.outline.has_class_hooks |= any(map(_hooks_subclasses, ast.walk(node)))
        if (is_pure or is_object) and not is_tainted and all(self.bindings[name] == 1 for name in names):
            self._add_definition(node, names, whole)
        else:
            self._add_effect(whole)
        if is_value and (is_tainted or not is_pure):
            self.stateful |= names
        if is_value and not isinstance(getattr(node, "value", None), ast.Constant):
            self.changeable |= names

    def _add_definition(self, node: ast.stmt, names: set[str], piece: Piece) -> None:
        if isinstance(node, ast.ClassDef):
            piece = self._cut_methods(node)
        self.outline.definitions |= dict.fromkeys(sorted(names), self._placed(piece))

    def _cut_methods(self, node: ast.ClassDef) -> Piece:
        """Takes out the methods that only count where their name is mentioned. Gives the rest."""
        methods = [each for each in node.body if isinstance(each, Function)]
        counts = Counter(name for statement in node.body for name in bound(statement))
        special = [each.name for each in methods if each.name.startswith("__")]
        used_within = {name[0] for name in piece_of(node.body, self.package).names}
        named = [
            each for each in methods if each.name not in (*special, *used_within) and counts[each.name] == 1
        ]
        node.body = [each for each in node.body if each not in named]
        signatures = {each.name: self._placed(piece_of([each], self.package)) for each in named}
        self.outline.methods[node.name] = signatures
        self.outline.bases[node.name] = [
            chain(base.value if isinstance(base, ast.Subscript) else base) for base in node.bases
        ]
        is_abstract = any(
            chain(each)[-1:] == ("abstractmethod",) for m in methods for each in m.decorator_list
        )
        if is_abstract or not set(special) <= set(SIMPLE_METHODS):
            self.outline.open_classes.add(node.name)
        return piece_of([node], self.package)

    def _placed(self, piece: Piece) -> Piece:
        """A value that is computed from other names depends on the effects before it."""
        return replace(piece, digest=digest([piece.digest, self.effects_so_far if piece.names else 0]))

    def _add_effect(self, piece: Piece) -> None:
        self.outline.effects.append(piece)
        self.effects_so_far += 1


def _without_plain_title(option: ast.keyword) -> ast.keyword:
    """Such a title is read from the source, so that it can be edited where the lab cannot be imported."""
    is_plain = option.arg == "title" and isinstance(option.value, ast.Constant) and option.value.value
    return ast.keyword("title", ast.Constant(...)) if is_plain else option


def _evaluated_names(node: ast.AST) -> set[str]:
    """The names that a statement reads as it runs. A lambda that is only stored reads its own later."""
    if isinstance(node, ast.Name):
        return {node.id}
    if isinstance(node, ast.Call):  # which may call a lambda that it is given
        return {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}
    parts = [node.args] if isinstance(node, ast.Lambda) else ast.iter_child_nodes(node)
    return {name for part in parts for name in _evaluated_names(part)}


def _hooks_subclasses(node: ast.AST) -> bool:
    if isinstance(node, Function):
        return node.name == "__init_subclass__"
    return isinstance(node, ast.ClassDef) and any(each.arg == "metaclass" for each in node.keywords)
