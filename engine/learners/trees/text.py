"""A tree as text and as nodes to draw. Each learner words its own conditions and leaves."""

from collections.abc import Callable, Iterator

from engine.learners.base import TreeNode
from engine.learners.trees.flat import Tree

NodeText = Callable[[int], str]
BranchText = Callable[[int, int], str]
"""Words a node's branch, given the node and the branch's number."""


def walk(tree: Tree) -> Iterator[tuple[int, int, int, int]]:
    """The depth, parent, branch number and child of every branch, in the order of printing."""
    branches, first_child = tree.branches.tolist(), tree.first_child.tolist()
    waiting = [(0, 0, branch) for branch in reversed(range(branches[0]))]
    while waiting:
        depth, parent, branch = waiting.pop()
        child = first_child[parent] + branch
        yield depth, parent, branch, child
        if branches[child]:
            waiting += [(depth + 1, child, each) for each in range(branches[child] - 1, -1, -1)]


def tree_size(tree: Tree) -> tuple[int, int]:
    """The number of leaves, and of all nodes."""
    branches, first_child = tree.branches.tolist(), tree.first_child.tolist()
    nodes, forks = [0], 0
    for node in nodes:
        if branches[node]:
            nodes += range(first_child[node], first_child[node] + branches[node])
            forks += 1
    return len(nodes) - forks, len(nodes)


def tree_text(tree: Tree, condition: BranchText, leaf: NodeText) -> str:
    """Each branch on a new line, with its leaf after it. A tree with no branches is its leaf alone."""
    branches = tree.branches.tolist()
    if not branches[0]:
        return leaf(0)
    return "".join(
        f"\n{'|   ' * depth}{condition(parent, branch)}{'' if branches[child] else leaf(child)}"
        for depth, parent, branch, child in walk(tree)
    )


def tree_node(tree: Tree, name: NodeText, outcome: BranchText, leaf: NodeText) -> TreeNode:
    """`name` words an inner node ("petalwidth") and `outcome` one of its branches ("<= 0.6")."""
    made: dict[int, TreeNode] = {}
    for node in reversed([0, *(child for *_, child in walk(tree))]):
        first, count = int(tree.first_child[node]), int(tree.branches[node])
        below = tuple((outcome(node, branch), made.pop(first + branch)) for branch in range(count))
        made[node] = TreeNode(name(node) if below else leaf(node), below)
    return made[0]
