"""A naive oracle for regions of the unit square: a polygon is the list of its corners."""

from fractions import Fraction
from itertools import combinations, pairwise

from hypothesis import strategies as st

SQUARE = [(0, 0), (0, 1), (1, 0), (1, 1)]


def turn(a, b, c):
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])


def sides(points):
    """Half-planes `a x + b y >= c` whose intersection is the hull."""
    if not points:
        return [(0, 0, 1)]
    normals = [(1, 0), (-1, 0), (0, 1), (0, -1)]
    for p, q in combinations(points, 2):
        normals += [(p[1] - q[1], q[0] - p[0]), (q[1] - p[1], p[0] - q[0])]
    return [(a, b, min(a * x + b * y for x, y in points)) for a, b in normals]


def inside(point, points):
    return all(a * point[0] + b * point[1] >= c for a, b, c in sides(points))


def corners(points):
    """Gift wrapping."""
    points = sorted(set(points))
    found = points[:1]
    while len(points) > 1:
        here = found[-1]
        ahead = [p for p in points if p != here and all(turn(here, p, q) >= 0 for q in points)]
        step = max(ahead, key=lambda p: abs(p[0] - here[0]) + abs(p[1] - here[1]))
        if step == found[0]:
            break
        found.append(step)
    return found


def clipped(points, planes):
    for a, b, c in planes:
        slack = {p: a * p[0] + b * p[1] - c for p in points}
        points = [p for p in points if slack[p] >= 0]
        for p, q in combinations(slack, 2):
            if slack[p] * slack[q] < 0:
                t = Fraction(slack[p]) / (slack[p] - slack[q])
                points.append((p[0] + t * (q[0] - p[0]), p[1] + t * (q[1] - p[1])))
        points = corners(points)
    return points


def area(points):
    return Fraction(sum(turn(points[0], p, q) for p, q in pairwise(points[1:]))) / 2


HEADER = """
domain plane = cube(x, y)
relation halve : plane -> plane = fun p q. {q == p/2}
relation lower : plane -> plane = fun p q. {q.x == p.x, q.y <= p.y}
"""

quarters = st.integers(0, 4).map(lambda n: Fraction(n, 4))
points = st.tuples(quarters, quarters)
_planes = st.tuples(
    st.integers(-2, 2), st.integers(-2, 2), st.integers(-6, 3).map(lambda n: Fraction(n, 4))
)


def _text(point):
    return f"({point[0]}, {point[1]})"


@st.composite
def files(draw):
    """Declarations of `c0`, `c1`, …, and the corners of each."""
    lines, shapes = [], []
    for number in range(draw(st.integers(2, 6))):
        kinds = ["planes", "points"] + ["meet", "hull", "halve", "lower"] * (number > 1)
        i, j = (draw(st.integers(0, max(number - 1, 0))) for _ in "ij")
        match draw(st.sampled_from(kinds)):
            case "planes":
                planes = draw(st.lists(_planes, max_size=3))
                body = "{" + ", ".join(f"{a}*x + {b}*y >= {c}" for a, b, c in planes) + "}"
                shape = clipped(SQUARE, planes)
            case "points":
                shape = draw(st.lists(points, min_size=1, max_size=6))
                body = f"hull({', '.join(map(_text, shape))})"
            case "meet":
                body, shape = f"meet(c{i}, c{j})", clipped(shapes[i], sides(shapes[j]))
            case "hull":
                body, shape = f"hull(c{i}, c{j})", shapes[i] + shapes[j]
            case "halve":
                body = f"c{i} ; halve"
                shape = [(Fraction(x) / 2, Fraction(y) / 2) for x, y in shapes[i]]
            case "lower":
                body, shape = f"c{i} ; lower", shapes[i] + [(x, 0) for x, _ in shapes[i]]
        lines.append(f"concept c{number} : plane = {body}")
        shapes.append(corners(shape))
    return HEADER + "\n".join(lines), shapes
