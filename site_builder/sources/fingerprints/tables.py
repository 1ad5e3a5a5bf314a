"""The items of a module's dicts, such as `MODELS = {"small": small}`, as far as its text settles them."""

import ast
from collections.abc import Iterator

from site_builder.sources.digests import digest


def item_name(table: str, key: ast.Constant) -> str:
    """Spells `table[key]` as a dotted name."""
    return f"{table}.[{digest(repr(key.value))}]"


def fixed_items(tree: ast.Module) -> Iterator[tuple[str, ast.expr]]:
    """Each value that the top level gives an item, in the dicts that the module otherwise only looks into."""
    subscripts = (node for node in ast.walk(tree) if isinstance(node, ast.Subscript))
    looked_into = {id(node.value) for node in subscripts if isinstance(node.ctx, ast.Load)}
    items: list[tuple[str, ast.Constant, ast.expr]] = []
    for statement in tree.body:
        match statement:
            case ast.Assign([ast.Name(table)], ast.Dict(keys, values)):
                pairs = zip(keys, values, strict=True)
                known = [(table, key, value) for key, value in pairs if isinstance(key, ast.Constant)]
                items += known if len(known) == len(keys) else []
            case ast.Assign([ast.Subscript(ast.Name(table) as owner, ast.Constant() as key)], value):
                items.append((table, key, value))
                looked_into.add(id(owner))
    others = (node for node in ast.walk(tree) if isinstance(node, ast.Name) and id(node) not in looked_into)
    may_change = {node.id for node in others if isinstance(node.ctx, ast.Load)}
    return ((item_name(table, key), value) for table, key, value in items if table not in may_change)
