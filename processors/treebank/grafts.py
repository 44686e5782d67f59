"""New English sentences, made by grafting a phrase of one tree onto another.

Edited text seldom joins two clauses with nothing between them, so a parser trained on it alone
cannot tell where one ends. Every word here comes from the treebank. The results are whole
sentences, mostly grammatical and often senseless.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from random import Random

from processors.treebank.tree import Node, Tree, children, copy, phrase, top, without

_GRAFTS_PER_TREE = 0.4
_LONGEST_PART = 12
_CORE = ("nsubj", "obj", "iobj", "xcomp", "ccomp", "aux", "cop", "mark", "expl", "compound")
_LOOSE = ("punct", "cc", "conj", "parataxis", "discourse", "advcl", "vocative", "appos", "list")


def fronted(trees: Sequence[Tree], rng: Random) -> Iterator[Tree]:
    """An adverbial clause before a main clause, mostly with no comma between."""
    clauses = list(_clauses(trees))
    marks = [
        mark
        for tree in trees
        if (mark := tree[0]).label == "mark" and not children(tree, mark)
        if mark.head and mark.head.label == "advcl" and mark.head.finite
    ]
    intransitive = {top(c).lemma for c in clauses if not children(c, top(c), "obj", "xcomp")}
    openings = _by_verb(c for c in clauses if top(c).upos == "VERB" and top(c) is not c[0])
    for _ in range(_count(trees, clauses, marks, openings)):
        opening, main = copy(rng.choice(rng.choice(openings))), _main_clause(clauses, rng)
        verb, (mark,) = top(opening), copy([rng.choice(marks)])
        if verb.lemma in intransitive and rng.random() < 0.7:
            opening = opening[: opening.index(verb) + 1]
            if any(node.head and node.head not in opening for node in opening):
                continue
        verb.head, verb.label, mark.head = top(main), "advcl", verb
        mark.form = mark.form.lower()
        comma = [Node(",", ",", "PUNCT", "punct", head=verb)] if rng.random() < 0.15 else []
        yield _sentence([mark, *opening, *comma, *main], rng)


def embedded(trees: Sequence[Tree], rng: Random) -> Iterator[Tree]:
    """A clause as the complement of a verb that takes one, with no "that"."""
    clauses = list(_clauses(trees))
    takers = _verbs_taking(trees, "ccomp")
    openings = _by_verb(
        opening
        for clause in clauses
        if (verb := top(clause)).upos == "VERB" and verb.lemma in takers
        if verb.feats.get("Voice") != "Pass" and not children(clause, verb, "iobj")
        if (opening := clause[: clause.index(verb) + 1])
        and all(node.head is None or node.head in opening for node in opening)
    )
    for _ in range(_count(trees, clauses, openings)):
        opening, complement = copy(rng.choice(rng.choice(openings))), _main_clause(clauses, rng)
        verb = top(complement)
        verb.head, verb.label = top(opening), "ccomp"
        yield _sentence([*opening, *complement], rng)


def relatives(trees: Sequence[Tree], rng: Random) -> Iterator[Tree]:
    """A verb phrase, made passive, as a reduced relative clause on a subject."""
    hosts = [
        clause
        for clause in _clauses(trees)
        if (noun := _subject(clause)).upos == "NOUN" and phrase(clause, noun)[-1] is noun
    ]
    passives = list(_passives(trees))
    kinds = [
        _by_verb(p for p in passives if bool(children(p, top(p), "obj")) == keeps_object)
        for keeps_object in (False, True)
    ]
    kinds = [kind for kind in kinds if kind]
    for _ in range(_count(trees, hosts, kinds)):
        host, relative = copy(rng.choice(hosts)), copy(rng.choice(rng.choice(rng.choice(kinds))))
        noun, verb = _subject(host), top(relative)
        verb.head, verb.label = noun, "acl"
        after = host.index(noun) + 1
        yield _sentence([*host[:after], *relative, *host[after:]], rng)


def _clauses(trees: Sequence[Tree]) -> Iterator[Tree]:
    """Short finite clauses that open with their subject, each as a tree of its own."""
    for tree in trees:
        for verb in tree:
            subjects = children(tree, verb, "nsubj")
            finite = verb.finite or any(n.finite for n in children(tree, verb, "aux", "cop"))
            if len(subjects) != 1 or not finite or verb.relation in ("acl", "csubj"):
                continue
            clause = _trimmed(tree, verb, start=phrase(tree, subjects[0])[0])
            if clause and children(clause, top(clause), "nsubj") and _is_statement(clause):
                top(clause).label = "root"
                yield clause


def _trimmed(tree: Tree, verb: Node, start: Node) -> Tree | None:
    """A copy of a verb's phrase from `start` on, less what is loosely tied to it or too long."""
    earlier = tree[: tree.index(start)]
    parts = [n for n in children(tree, verb) if n not in earlier and n.relation not in _LOOSE]
    while len(nodes := phrase(tree, *parts)) >= _LONGEST_PART:
        if parts.pop().relation in _CORE:
            return None
    if verb in earlier or any(n.upos in ("PUNCT", "X") and n.form != "-" for n in nodes):
        return None
    kept = copy([node for node in tree if node is verb or node in nodes])
    if kept[0].upos != "PROPN" and kept[0].form != "I":
        kept[0].form = kept[0].form.lower()
    return kept


def _is_statement(clause: Tree) -> bool:
    asks = any(node.feats.get("PronType") in ("Int", "Rel") for node in clause)
    return not asks and clause.index(_subject(clause)) < clause.index(top(clause))


def _passives(trees: Sequence[Tree]) -> Iterator[Tree]:
    """Verb phrases with the verb as a past participle, and without the object that is promoted."""
    nodes = [node for tree in trees for node in tree]
    spellings = Counter((n.lemma, n.form.lower()) for n in nodes if _is_participle(n))
    participles = {lemma: form for (lemma, form), _ in reversed(spellings.most_common())}
    ditransitive = _verbs_taking(trees, "iobj", "obj")
    passivised = {n.lemma for n in nodes if n.feats.get("Voice") == "Pass"} | ditransitive
    for tree in trees:
        for verb in tree:
            if verb.upos != "VERB" or verb.lemma not in passivised or verb.lemma not in participles:
                continue
            whole = _trimmed(tree, verb, start=verb)
            if not whole or children(whole, whole[0], "nsubj", "aux", "ccomp"):
                continue
            objects = children(whole, whole[0], "iobj", "obj")
            if not objects and verb.feats.get("Voice") != "Pass":
                continue
            # "gave the book" can leave its recipient unsaid, and that is what gets promoted.
            lone_object = [n.label for n in children(whole, whole[0], *_CORE)] == ["obj"]
            keep = lone_object and verb.lemma in ditransitive
            passive = without(whole, [] if keep else phrase(whole, *objects[:1]))
            passive[0].form = participles[verb.lemma]
            passive[0].feats = {"VerbForm": "Part"}
            if len(passive) > 1:
                yield passive


def _verbs_taking(trees: Sequence[Tree], *relations: str) -> set[str]:
    """The lemmas that have all of `relations` often enough for it to be no accident."""
    uses = [(tree, node) for tree in trees for node in tree if node.upos == "VERB"]
    seen = Counter(verb.lemma for _, verb in uses)
    taking = Counter(v.lemma for tree, v in uses if all(children(tree, v, r) for r in relations))
    return {lemma for lemma, count in taking.items() if count >= 0.02 * seen[lemma]}


def _is_participle(node: Node) -> bool:
    return (node.feats.get("VerbForm"), node.feats.get("Tense")) == ("Part", "Past")


def _subject(clause: Tree) -> Node:
    return children(clause, top(clause), "nsubj")[0]


def _main_clause(clauses: Sequence[Tree], rng: Random) -> Tree:
    """Mostly one whose subject is a noun: a pronoun's case would give the structure away."""
    drawn = rng.choices(clauses, k=5)
    return copy(next((c for c in drawn if _subject(c).upos != "PRON"), drawn[0]))


def _by_verb(phrases: Iterable[Tree]) -> list[list[Tree]]:
    """Groups to draw from, in which a verb weighs by the square root of its frequency."""
    groups = defaultdict(list)
    for nodes in phrases:
        groups[top(nodes).lemma].append(nodes)
    return [group for group in groups.values() for _ in range(round(len(group) ** 0.5))]


def _count(trees: Sequence[Tree], *materials: Sequence[object]) -> int:
    return round(len(trees) * _GRAFTS_PER_TREE) if all(materials) else 0


def _sentence(nodes: Tree, rng: Random) -> Tree:
    nodes[0].form = nodes[0].form[0].upper() + nodes[0].form[1:]
    if rng.random() < 0.7:  # people often type no full stop
        nodes.append(Node(".", ".", "PUNCT", "punct", head=top(nodes)))
    return nodes
