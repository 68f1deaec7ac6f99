"""Which draws of a text are the same draw, against a naive telling of the story."""

from collections import Counter
from fractions import Fraction
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import diagrammar

GAME = r"""
space Side = {heads, tails}
kernel coin : Side = [1/3, 2/3]
function xor : Side * Side -> Side = {(heads, tails) -> tails, (tails, heads) -> tails, _ -> heads}
noun Ann, Bo : Side = heads
noun Cy : Side = tails
let take = fun c x. set(x, c)
word Ann, Bo, Cy : np
word penny : np = coin
word heads, tails : adj
word near : np/np = fun x. xor(x, coin)
word toss : np\s = fun x. set(x, coin)
word grab : np\s = take(coin)
word shake : np\s = fun x. set(x, xor(x, coin))
word spin : (np\s)/np = fun y x. set(y, xor(xor(x, y), coin))
word guess : (np\s)/np = fun y x. observe(xor(x, coin), y)
word copy : (np\s)/np = fun y x. set(x, y)
word join : (np\s)/np = fun y x. (fun c. and(set(x, c), set(y, c)))(coin)
word show : (np\s)/adj = fun a x. observe(xor(x, coin), a)
word make : ((np\s)/(np\s))/np = fun y v x. v(y)
word who : (np\(s/(np\s)))/(np\s) = fun r x v. and(r(x), v(x))
word twice : (np\s)\(np\s) = fun v x. and(v(x), v(x))
word again : s\s = fun p. and(p, p)
type C = {np, adj, np\s, (np\s)/np}
word and : (C\C)/C = and
"""
NAMES = ["Ann", "Bo", "Cy"]
COIN = {0: Fraction(1, 3), 1: Fraction(2, 3)}
# From the subject, the object and a new coin: the changes, or None if the run is dropped.
VERBS = {
    "toss": lambda now, x, y, c: {x: c},
    "grab": lambda now, x, y, c: {x: c},
    "shake": lambda now, x, y, c: {x: now[x] ^ c},
    "spin": lambda now, x, y, c: {y: now[x] ^ now[y] ^ c},
    "guess": lambda now, x, y, c: {} if now[x] ^ c == now[y] else None,
    "join": lambda now, x, y, c: {x: c, y: c},
}


def simulated(acts):
    runs = {(0, 0, 1): Fraction(1)}
    for verb, x, y in acts:
        after = Counter()
        for (state, weight), (c, chance) in product(runs.items(), COIN.items()):
            now = dict(zip(NAMES, state, strict=True))
            if (changes := VERBS[verb](now, x, y, c)) is not None:
                after[tuple((now | changes).values())] += weight * chance
        runs = after
    return runs


@st.composite
def sentences(draw):
    names = st.lists(st.sampled_from(NAMES), min_size=1, max_size=3, unique=True)
    subjects, transitive = draw(names), draw(st.booleans())
    choices = [*VERBS][3:] if transitive else [*VERBS][:3]
    verbs = draw(st.lists(st.sampled_from(choices), min_size=1, max_size=2))
    objects = draw(names) if transitive else []
    words = [" and ".join(part) for part in (subjects, verbs, objects)]
    acts = [*product(verbs, subjects, objects or [None])]
    if draw(st.booleans()):
        words[1:1] = ["who shake"]
        acts[:0] = product(["shake"], subjects, [None])
    elif len(verbs) == 1 and draw(st.booleans()):  # Otherwise "again" has two scopes.
        return " ".join([*words, "again."]), acts * 2
    return " ".join(words) + ".", acts


def told(words, more="", calculus="L"):
    return diagrammar.loads(f'{GAME}{more}\ntext t = "{words}" in {calculus}')


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(sentences(), min_size=1, max_size=2))
def test_a_text_is_its_naive_telling(story):
    runs = simulated([act for _, acts in story for act in acts])
    total = sum(runs.values())
    states = product([0, 1], repeat=3)
    expected = ", ".join(str(Fraction(runs.get(state, 0)) / total) for state in states)
    # The last sentence mentions every noun.
    words = " ".join(words for words, _ in story) + " Ann and Bo copy Cy."
    # In L, "and Bo toss" is a verb phrase too, so another verb can be conjoined with it.
    calculus = "AB" if any(f"{verb} and" in words for verb in VERBS) else "L"
    document = told(words, f"kernel e : Side * Side * Side = [{expected}]", calculus)
    assert document.evaluate("t.probability") == total
    assert document.prove(f"filter(t, (Ann, Bo, Cy), {len(story)}) == e")


@pytest.mark.parametrize(
    ("words", "chance"),
    [
        ("Ann and Bo toss.", "1/9"),
        ("Ann toss. Bo toss.", "1/9"),
        ("Ann and Bo grab.", "1/9"),
        ("Ann and Bo copy penny.", "1/3"),
        ("Ann and Bo copy near Cy.", "2/3"),
        ("Ann and Bo who toss copy penny twice.", "1/3"),
        ("Ann and Bo copy penny again.", "1/3"),
        ("Ann join Bo.", "1/3"),
        ("Ann copy Bo. Ann shake twice.", "5/9"),
        ("Ann copy Bo. Ann shake again.", "5/9"),
        ("Ann copy Bo. Bo and Cy make Ann shake.", "5/9"),
    ],
)
def test_a_phrase_is_drawn_once_and_a_verb_each_time(words, chance):
    assert told(words).prove(f"P(Ann = heads, Bo = heads) == {chance} in t.model")


@pytest.mark.parametrize(
    ("words", "chance"),
    [
        ("Ann show heads and heads.", "1/3"),
        ("Ann and Bo show heads and heads.", "1/9"),
        ("Ann and Bo show heads.", "1/9"),
    ],
)
def test_conjoined_values_describe_one_draw_for_each_subject(words, chance):
    assert told(words).prove(f"t.probability == {chance}")


@pytest.mark.parametrize("verb", ["fun x. agree(coin, x)", "agree(coin)", "flip(coin)"])
@pytest.mark.parametrize(("subject", "chance"), [("Ann with Ann", "1/9"), ("both Ann", "1/9")])
def test_a_meaning_draws_for_each_subject(verb, subject, chance):
    document = diagrammar.loads(rf"""
space Bit = {{yes, no}}
kernel coin : Bit = [1/3, 2/3]
function agree : Bit * Bit -> Bit = {{(yes, yes) -> yes, _ -> no}}
let flip = fun c x. agree(c, x)
atom np, s = Bit
word Ann : np = yes
word penny : np = coin
word toss : np\s = {verb}
word match : (np\s)/np = agree
word "with" : (np\(s/(np\s)))/np = fun y x v. agree(v(x), v(y))
word both : (s/(np\s))/np = fun x v. agree(v(x), v(x))
kernel apart : Bit = [{chance}, 1 - {chance}]
""")
    assert document.prove(f'meaning("{subject} toss" |- s) == apart')
    assert document.prove(f'meaning("{subject} match penny" |- s, 1) == coin')
