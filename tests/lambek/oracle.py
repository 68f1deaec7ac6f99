"""Gentzen's rules, tried in every way. It shares nothing with the prover but its data types.

A proof is known by its axiom links, which is equality up to βη. A formula here is a type with a
number on each atom: `(None, atom, number)` or `(symbol, left, right)`.
"""

from functools import cache
from itertools import combinations, count, product

from hypothesis import strategies as st

from diagrammar.lambek import terms
from diagrammar.lambek.lexicon import Lexicon
from diagrammar.lambek.structure import atoms
from diagrammar.lambek.types import Atom, Over, Product, Under
from diagrammar.trusted.sequents import Derivable, check_proof


def numbered(type_, numbers):
    if isinstance(type_, Atom):
        return None, type_.name, next(numbers)
    return type_.symbol, numbered(type_.left, numbers), numbered(type_.right, numbers)


def linkings(antecedent, goal, calculus):
    """A set of frozensets of pairs of atom numbers."""
    numbers = count()
    context = tuple(numbered(type_, numbers) for type_ in antecedent)
    goal = numbered(goal, numbers)
    if calculus == "AB":
        return {links | axiom for t, links in applied(context) for axiom in identity(t, goal)}
    if calculus == "NL":
        return {links for tree in bracketings(context) for links in tree_proofs(tree, goal)}
    return proofs(context, goal, calculus)


def identity(given, wanted):
    if given[0] != wanted[0]:
        return set()
    if given[0] is None:
        link = tuple(sorted((given[2], wanted[2])))
        return {frozenset([link])} if given[1] == wanted[1] else set()
    return both(identity(given[1], wanted[1]), lambda: identity(given[2], wanted[2]))


def both(first, second):
    return {a | b for a, b in product(first, second())} if first else set()


def applied(context):
    if len(context) == 1:
        return {(context[0], frozenset())}
    found = set()
    for k in range(1, len(context)):
        for (f, a), (g, b) in product(applied(context[:k]), applied(context[k:])):
            if f[0] == "/":
                found |= {(f[1], a | b | c) for c in identity(g, f[2])}
            if g[0] == "\\":
                found |= {(g[2], a | b | c) for c in identity(f, g[1])}
    return found


def subsets(context):
    for size in range(len(context) + 1):
        for taken in combinations(context, size):
            yield taken, tuple(t for t in context if t not in taken)


@cache
def weight(formula):
    if formula[0] is None:
        return 1000 ** (ord(formula[1][0]) % 4)
    left, right = weight(formula[1]), weight(formula[2])
    return {"/": left - right, "\\": right - left, "*": left + right}[formula[0]]


@cache
def proofs(context, goal, calculus):
    if (not context and calculus != "L*") or sum(map(weight, context)) != weight(goal):
        return set()

    def two(minor, argument, major, result):
        return both(proofs(minor, argument, calculus), lambda: proofs(major, result, calculus))

    found = set()
    symbol, left, right = goal
    if symbol is None and len(context) == 1:
        found |= identity(context[0], goal)
    if symbol == "/":
        found |= proofs((*context, right), left, calculus)
    if symbol == "\\":
        found |= proofs((left, *context), right, calculus)
    if symbol == "*":
        cuts = [(context[:k], context[k:]) for k in range(len(context) + 1)]
        for first, second in subsets(context) if calculus == "LP" else cuts:
            found |= two(first, left, second, right)
    for i, (symbol, left, right) in enumerate(context):
        before, after = context[:i], context[i + 1 :]
        if symbol == "*":
            found |= proofs((*before, left, right, *after), goal, calculus)
        elif symbol and calculus == "LP":
            result, argument = (left, right) if symbol == "/" else (right, left)
            for minor, rest in subsets(before + after):
                found |= two(minor, argument, (*rest, result), goal)
        elif symbol == "/":
            for k in range(len(after) + 1):
                found |= two(after[:k], right, (*before, left, *after[k:]), goal)
        elif symbol == "\\":
            for k in range(len(before) + 1):
                found |= two(before[k:], left, (*before[:k], right, *after), goal)
    return found


def bracketings(context):
    if len(context) == 1:
        yield context[0]
    for k in range(1, len(context)):
        for left, right in product(bracketings(context[:k]), bracketings(context[k:])):
            yield ",", left, right


def subtrees(tree):
    """Each subtree, with the function that puts another in its place."""
    yield tree, lambda new: new
    if tree[0] == ",":
        for part, put in subtrees(tree[1]):
            yield part, lambda new, put=put: (",", put(new), tree[2])
        for part, put in subtrees(tree[2]):
            yield part, lambda new, put=put: (",", tree[1], put(new))


@cache
def tree_proofs(tree, goal):
    def two(minor, argument, major, result):
        return both(tree_proofs(minor, argument), lambda: tree_proofs(major, result))

    symbol, left, right = goal
    found = identity(tree, goal) if symbol is None else set()
    if symbol == "/":
        found |= tree_proofs((",", tree, right), left)
    if symbol == "\\":
        found |= tree_proofs((",", left, tree), right)
    if symbol == "*" and tree[0] == ",":
        found |= two(tree[1], left, tree[2], right)
    for (symbol, left, right), put in subtrees(tree):
        if symbol == "*":
            found |= tree_proofs(put((",", left, right)), goal)
        if symbol == "," and left[0] == "/":
            found |= two(right, left[2], put(left[1]), goal)
        if symbol == "," and right[0] == "\\":
            found |= two(left, right[1], put(right[2]), goal)
    return found


def agrees(antecedent, goal, links):
    """Whether no chain of links and shared variables joins `sg` to `pl`."""
    placed = [
        [(owner, feature) if feature[0].isupper() else feature for feature in atom.features]
        for owner, type_ in enumerate([*antecedent, goal])
        for atom in atoms(type_)
    ]
    pairs = [{*pair} for a, b in links for pair in zip(placed[a], placed[b], strict=False)]
    singular = {"sg"}
    for _ in pairs:
        singular = singular.union(*(pair for pair in pairs if pair & singular and "_" not in pair))
    return "pl" not in singular


def links_of_term(term, antecedent, goal):
    """Type-checks a β-normal term without pairs, and gives the atoms that it identifies."""
    numbers = count()
    words = [numbered(type_, numbers) for type_ in antecedent]

    def result_and_argument(formula):
        return formula[1:] if formula[0] == "/" else formula[:0:-1]

    def check(term, wanted, bound):
        if isinstance(term, terms.Abstraction):
            result, argument = result_and_argument(wanted)
            return check(term.body, result, {**bound, term.variable: argument})
        head, arguments = terms.spine(term)
        given, links = words[head.index] if isinstance(head, terms.Word) else bound[head], set()
        for argument in arguments:
            given, needed = result_and_argument(given)
            links |= check(argument, needed, bound)
        [axiom] = identity(given, wanted)
        return links | axiom

    return check(term, numbered(goal, numbers), {})


def random_sequent(random, links, names="ab", products=True):
    """Balanced, and often derivable: a proof in L* with some slashes turned or types moved."""
    if links == 1:
        atom = Atom(random.choice(names))
        return [atom], atom
    split = random.randint(1, links - 1)
    minor, argument = random_sequent(random, split, names, products)
    context, goal = random_sequent(random, links - split, names, products)
    if not context and not products:
        context, goal = [goal.argument], goal.result
    if not context or (products and random.random() < 0.2):
        context, goal = minor + context, Product(argument, goal)
    else:
        at, rightward = random.randrange(len(context)), random.random() < 0.5
        turned = rightward != (random.random() < 0.05)
        functor = Over(context[at], argument) if turned else Under(argument, context[at])
        context[at : at + 1] = [functor, *minor] if rightward else [*minor, functor]
    while context and random.random() < (0.45 if len(context) > 1 else 0.08):
        at, move = random.randrange(len(context)), random.random()
        if products and move < 0.25 and at:
            context[at - 1 : at + 1] = [Product(context[at - 1], context[at])]
        elif move > 0.95:
            context.insert(random.randrange(len(context)), context.pop(at))
        elif random.random() < 0.5:
            goal = Over(goal, context.pop())
        else:
            goal = Under(context.pop(0), goal)
    return context, goal


@st.composite
def sequents(draw, calculus="L", most=7):
    random = draw(st.randoms(use_true_random=True))
    products = calculus != "AB" and random.random() < 0.5
    return random_sequent(random, random.randint(1, most), random.choice(["a", "ab"]), products)


def random_type(random, size, wanted, windings, products):
    """Any type with this many atoms. `windings` collects their numbers as pregroup adjoints."""
    if size == 1:
        windings.append(wanted)
        return Atom("a")
    kind = random.choice([Over, Under, Over, Under, Product] if products else [Over, Under])
    split = random.choice([1, size - 1, random.randint(1, size - 1)])
    left = random_type(random, split, wanted + (kind is Under), windings, products)
    return kind(
        left, random_type(random, size - split, wanted - (kind is Over), windings, products)
    )


def tangled_sequent(random, links, products=True):
    """Deep types on one atom that balance in a pregroup, where wrong linkings are most tempting."""
    while True:
        cuts = sorted(random.sample(range(1, 2 * links), random.randint(1, min(3, links))))
        *sizes, last = (b - a for a, b in zip([0, *cuts], [*cuts, 2 * links], strict=True))
        windings = []
        antecedent = [random_type(random, size, 0, windings, products) for size in sizes]
        goal = random_type(random, last, 1, windings, products)
        open_links = 0
        for winding in range(min(windings), max(windings) + 1):
            open_links = windings.count(winding) - open_links
            if open_links < 0:
                break
        if open_links == 0:
            return antecedent, goal


def replay(proof, lattice, calculus):
    """The trusted checker's theorem that this proves the lattice's sequent."""
    typings = tuple((start, end, entry.type, ()) for start, end, entry in lattice.word_edges)
    return check_proof(Derivable(lattice.length, typings, lattice.goal, calculus), proof)


def lattice_of(antecedent, goal):
    return Lexicon().lattice(antecedent, goal)
