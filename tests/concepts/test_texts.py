from fractions import Fraction
from itertools import pairwise, product

import pytest
from hypothesis import given
from hypothesis import strategies as st

import diagrammar
from diagrammar.errors import InputError

PEOPLE = r"""
space Mood = {calm, cross}
kernel scolds : Mood * Mood -> Mood * Mood = {
  (cross, calm) -> {(cross, cross): 1/2, (calm, cross): 1/2}, _ -> {(calm, calm): 1}
}
kernel reacts : Mood * Ripeness -> Mood = {(calm, spoiled) -> {cross: 1}, _ -> {calm: 1}}
noun Alice, Beth, Bob : Mood = {calm: 1/2, cross: 1/2}
noun pear : Ripeness = raw
word Alice, Beth : np[f]
word Bob : np[m]
word "Mr. Jones" : np[m] = Bob
word pear : n
word she, her : np[f] = pronoun
word he : np[m] = pronoun
word calm, cross : adj
word scolds : (np\s)/np
word samples : (np\s)/np = fun y x. set(x, reacts(x, y))
word becomes : (np\s)/adj = set
word resembles : (np\s)/np = observe
word and : (X\X)/X = and
"""


@pytest.fixture(scope="module")
def told(preamble):
    return lambda words, more="": diagrammar.loads(f'{preamble}{PEOPLE}{more}\ntext t = "{words}"')


@pytest.mark.parametrize(
    "claim",
    [
        "story.probability == 83/600",
        "filter(story, banana, 5) == ending == smooth(story, banana, 5)",
        "P(banana = raw) == 0 in story.model",
        "P(banana = ripe) == 19/83 in story.model",
        "P(banana = spoiled) == 64/83 in story.model",
        "P(banana_2 = ripe) == 80/83 in story.model",
        "smooth(story, banana, 2) == P(banana_2) in story.model",
        "possible(story)",
        "absurd.probability == 0",
        "absurd.impossible_at == 2",
        "locate(typical, ending).texture == 19/83 * 0.35 + 64/83 * 0.2",
        'journey."1" == typical.raw',
        "locate(typical, filter(absurd, banana, 1)).colour == (0.55, 0.8, 0.05)",
    ],
)
def test_the_banana(banana, claim):
    assert banana.prove(claim)


@pytest.mark.parametrize(
    ("words", "chance"),
    [
        ("Alice and Beth are calm.", "1/4"),
        ("Bob resembles Alice and Beth. Bob is cross.", "1/8"),
        ("Alice and Beth sample the pear. Alice is calm.", "1"),
        ("The banana is spoiled. Alice is calm. Alice and Beth sample it. Alice is cross.", "1/2"),
        ("The pear ripens. It looks yellow.", "1/2"),
        ("The pear ripens. It looks yellow and yellow.", "1/2"),  # one look
        ("The pear ripens. It looks yellow and looks yellow.", "17/50"),  # two
        ("The pear looks green and yellow.", "0"),
        ("The banana is raw. The pear and the banana look green.", "16/25"),
    ],
)
def test_and_distributes_over_a_verb(told, words, chance):
    more = r"""
    word are : (np\s)/adj = observe
    word sample : (np\s)/np = fun y x. set(x, reacts(x, y))
    word look : (np\s)/adj = fun look x. observe(looks(x), look)
    """
    assert told(words, more).prove(f"t.probability == {chance}")


def test_an_impossible_text_names_its_sentence(banana):
    verdict = banana.prove("possible(absurd)")
    assert not verdict and 'sentence 2, "It looks brown."' in verdict.reason
    assert len(verdict.steps) == 2
    for query in ("filter(absurd, banana)", "smooth(absurd, banana, 1)"):
        with pytest.raises(InputError, match="impossible at sentence 2"):
            banana.evaluate(query)


@pytest.mark.parametrize(
    ("short", "full"),
    [
        ("Alice scolds Bob. She is cross.", "Alice scolds Bob. Alice is cross."),
        ("Alice scolds Mr. Jones. He scolds her.", "Alice scolds Bob. Bob scolds Alice."),
        ("Alice samples the pear. It ripens.", "Alice samples the pear. The pear ripens."),
        ("Alice is cross. Beth scolds her.", "Alice is cross. Beth scolds Alice."),
        ("The pear ripens and it looks yellow", "The pear ripens. The pear looks yellow."),
        (
            "The pear ripens and looks yellow and ripens!",
            "The pear ripens. It looks yellow. It ripens.",
        ),
    ],
)
def test_pronouns_and_coordination(told, short, full):
    assert told(short, f'text u = "{full}"').prove("t.model == u.model")


def test_a_pronoun_is_resolved_again_when_a_noun_comes_in(told):
    with pytest.raises(InputError, match="sentence 4: `it` could be `pear` or `banana`") as caught:
        told("The pear ripens. It ripens. The banana is raw. It ripens.")
    assert caught.value.at.text == "It ripens."
    assert caught.value.at.source_line[caught.value.at.column - 1 :] == 'It ripens."'


def test_one_draw_is_shared_and_a_text_can_be_continued(told):
    more = r"""
    let twice = fun look. and(observe(look, green), observe(look, green))
    word gleams : np\s = fun x. twice(looks(x))
    text longer = [story, "It ripens.", "It is spoiled."]
    """
    document = told("The pear gleams.", more)
    assert document.prove("t.probability == 4/5")
    assert document.prove("longer.probability == 83/600 * (64/83 + 19/83/3)")


def test_parameters(told):
    more = r"""
    param a in [0, 1]
    kernel ages : Ripeness -> Ripeness = [[1 - a, a, 0], [0, 1, 0], [0, 0, 1]]
    word ages : np\s
    """
    document = told("The pear ages. It ages. It is ripe.", more)
    assert document.prove("t.probability == 2*a - a^2")
    assert document.prove("smooth(t, pear, 1) == P(pear_1) in t.model")
    assert document.prove("locate(typical, filter(t, pear, 1)).texture == 1/2 - 0.15*a")
    assert not document.prove("possible(t)")
    assert document.prove("possible(t) given a >= 1/2")


def test_abstract_kernels_give_a_circuit_but_no_number(told):
    document = told("The pear waits.", "kernel waits : Ripeness -> Ripeness\nword waits : np\\s")
    assert document.prove("t.model ; discard == id[1]")
    assert document.prove("possible(t)").truth == "unknown"


def test_a_long_text_is_shown_rounded_and_decided_exactly(told):
    # The first looks make `ripe` too unlikely for a double, and the last one needs it.
    document = told("The pear ripens." + " It looks green." * 400 + " It looks brown.")
    text, filtered = document["t"], document.evaluate("filter(t, pear)")
    assert text.model.rounded and document.prove("possible(t)")
    assert document.prove("t.probability == 1/2 * 10^-401")
    assert text.display().table[-1][-1] == "≈ 5.00000e-402"
    assert filtered.display().table[-1][2:] == ("0", "≈ 1", "0")
    for beliefs in (filtered, document.evaluate("smooth(t, pear)")):
        for at in (0, 1, 200, 401, 402):
            pairs = zip(beliefs.estimates[at], beliefs.after(at).row(0), strict=True)
            assert all(abs(near - exact) <= exact / 10**12 for near, exact in pairs)
    assert document.prove('locate(typical, filter(t, pear))."2".texture == (4 + 0.35)/9')
    assert told("The pear ripens." + " It looks green." * 400 + " It is spoiled.").prove(
        "t.impossible_at == 402"
    )


def test_a_thousand_sentences_and_many_nouns():
    names = [f"p{k}" for k in range(500)]
    sentences = [f"{a} tells {b}. {b} is on." for a, b in pairwise(names)]
    document = diagrammar.loads(
        rf"""
        space Bit = {{on, off}}
        kernel tells : Bit * Bit -> Bit * Bit = {{
          (on, off) -> {{(on, on): 1/2, (on, off): 1/2}}, _ -> {{(off, off): 1}}
        }}
        noun {", ".join(names)} : Bit = off
        word {", ".join(names)} : np
        word tells : (np\s)/np
        word is : (np\s)/adj = observe
        word becomes : (np\s)/adj = set
        word on : adj
        text t = "p0 becomes on. {" ".join(sentences)}"
        """
    )
    assert document.prove("t.probability == 2^-499")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("", "no sentence"),
        ("It ripens.", "no earlier noun agrees with `it`"),
        ("Bob is calm. She is calm.", "no earlier noun agrees with `she`"),
        ("Bob is calm. It ripens.", "no noun fits `it`"),
        ("Alice scolds Beth. She is calm.", "could be `Alice` or `Beth`"),
        ("Alice scolds her.", "`Alice` twice"),
        ("Alice scolds Alice.", "cannot replace"),
        ("The banana ripens.", "has no state yet"),
        ("The pear ripens. The pear rippens.", "sentence 2: unknown word `rippens`"),
        ("The pear the ripens.", "no reading"),
        ("The pear is calm.", "not a noun or a value of `Ripeness`"),
        ("Alice ripens.", "needs Ripeness, but is given Mood"),
        ("Alice resembles the pear.", "needs Mood"),
        ("The fruit is raw.", "mentions no noun"),
        ("The soft pear ripens.", "`soft` is not a kernel"),
    ],
)
def test_bad_texts(told, words, message):
    with pytest.raises(InputError, match=message):
        told(words)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("noun banana : Ripeness", "already declared"),
        ("noun x : Ripeness = ripens", "expected a state"),
        ("noun x : Ripeness = {raw: 1/2}", "sum"),
        ("noun x : Ripeness = story.model", "must sum to 1"),
        ("noun x", "not how `noun` is written"),
        ("text t = 3", "sentences in quotes"),
        ("show filter(story, bananna)", "did you mean `banana`"),
        ("show filter(story, banana, 6)", "the last is 5"),
        ("show filter(story, banana, 0)", "no state yet"),
        ("show filter(banana, banana)", "expected a text"),
        ("show story.impossible_at", "no sentence makes"),
        (
            'word is : (np\\s)/adj = set\ntext t = "The banana is raw. It is ripe."',
            "differ in meaning",
        ),
    ],
)
def test_bad_questions(preamble, source, message):
    with pytest.raises(InputError, match=message):
        diagrammar.loads(preamble + source)


def _rows(height, width):
    row = st.lists(st.integers(0, 2), min_size=width, max_size=width).filter(any)
    return st.lists(
        row.map(lambda r: [Fraction(x, sum(r)) for x in r]), min_size=height, max_size=height
    )


_nouns = st.sampled_from("abc")
_sentences = st.one_of(
    st.tuples(_nouns, st.just("moves")),
    st.tuples(_nouns, st.sampled_from(["is", "becomes", "seems"]), st.sampled_from(["v0", "v1"])),
    st.permutations("abc").flatmap(
        lambda p: st.tuples(st.just(p[0]), st.sampled_from(["meets", "matches"]), st.just(p[1]))
    ),
)


def _histories(prior, moves, seems, meets, sentences):
    """Every run of the text with its weight, as a list of the values of all three nouns."""
    runs = [
        (
            [dict(zip("abc", start, strict=True))],
            prior[start[0]] * prior[start[1]] * prior[start[2]],
        )
        for start in product((0, 1), repeat=3)
    ]
    for x, verb, *rest in sentences:
        longer = []
        for run, weight in runs:
            now, y = run[-1], "".join(rest)
            match verb:
                case "moves":
                    steps = [({x: v}, moves[now[x]][v]) for v in (0, 1)]
                case "is":
                    steps = [({}, now[x] == int(y[1]))]
                case "becomes":
                    steps = [({x: int(y[1])}, 1)]
                case "seems":
                    steps = [({}, seems[now[x]][int(y[1])])]
                case "matches":
                    steps = [({}, now[x] == now[y])]
                case "meets":
                    steps = [
                        ({x: v // 2, y: v % 2}, meets[2 * now[x] + now[y]][v]) for v in range(4)
                    ]
            longer += [([*run, now | change], weight * p) for change, p in steps if p]
        runs = longer
    return runs


@given(
    _rows(1, 2), _rows(2, 2), _rows(2, 2), _rows(4, 4), st.lists(_sentences, min_size=1, max_size=6)
)
def test_beliefs_are_sums_over_histories(prior, moves, seems, meets, sentences):
    def matrix(rows):
        return str([[str(x) for x in row] for row in rows]).replace("'", "")

    document = diagrammar.loads(
        rf"""
        space V = {{v0, v1}}
        kernel moves : V -> V = {matrix(moves)}
        kernel seems : V -> V = {matrix(seems)}
        kernel meets : V * V -> V * V = {matrix(meets)}
        noun a, b, c : V = {matrix(prior)}
        word a, b, c : np
        word v0, v1 : adj
        word moves : np\s
        word is : (np\s)/adj = observe
        word becomes : (np\s)/adj = set
        word seems : (np\s)/adj = fun v x. observe(seems(x), v)
        word meets : (np\s)/np
        word matches : (np\s)/np = observe
        text t = "{" ".join(" ".join(words) + "." for words in sentences)}"
        """
    )
    prefixes = [
        _histories(prior[0], moves, seems, meets, sentences[:n]) for n in range(len(sentences) + 1)
    ]
    totals = [sum(weight for _, weight in runs) for runs in prefixes]
    assert document.prove(f"t.probability == {totals[-1]}")
    if not totals[-1]:
        assert document.prove(f"t.impossible_at == {totals.index(0)}")
    x, y = sentences[0][0], sentences[-1][0]
    for n, (query, given_) in product(range(len(totals)), [("filter", None), ("smooth", -1)]):
        if total := totals[given_ or n]:
            table = document["t"].model.belief(
                tuple(document["t"].circuit.nouns[k] for k in (x, y)), n, query == "smooth"
            )
            expected = [
                sum(w for run, w in prefixes[given_ or n] if (run[n][x], run[n][y]) == pair) / total
                for pair in product((0, 1), repeat=2)
            ]
            assert list(table.row(0)) == expected
    if totals[-1]:
        assert document.prove(f"filter(t, ({x}, {y}), {len(sentences)}) == P({x}, {y}) in t.model")
