"""What an expression is elaborated in: a scope, a statement's suffixes and bound variables."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Generic, NamedTuple, TypeVar

from diagrammar.diagrams.spaces import Scalar, Spaces
from diagrammar.diagrams.terms import Term
from diagrammar.diagrams.wiring import Wiring
from diagrammar.display import Step
from diagrammar.elaboration.scope import Scope
from diagrammar.errors import InputError
from diagrammar.grammar import syntax
from diagrammar.verdict import Verdict

Value = TypeVar("Value")


class Partial(NamedTuple, Generic[Value]):
    """A value, which exists only at the parameters where no scalar of `conditions` is 0.

    Conditions come from the partial operations that the user wrote, such as a division or
    evidence after a bar. The poles and branches of a closed form are never among them.
    """

    value: Value
    conditions: tuple[Scalar, ...] = ()


class Context:
    """`conditions` are those of the one value that is being built, as `Partial` describes them.

    A value has the conditions of its parts. `apart` builds a part that keeps its own.
    `working` collects, unevaluated, the sums that `--explain` shows.
    `remarks` are what a reader must be told with the result.
    A suffix is marked in `read` when asked for, so that none can be ignored in silence.
    """

    def __init__(
        self, scope: Scope, suffixes: Mapping[str, Sequence[syntax.Expr]] | None = None
    ) -> None:
        self.scope = scope
        self.suffixes = suffixes or {}
        self.locals: Mapping[str, object] = {}
        self.conditions: list[Scalar] = []
        self.working: list[Callable[[], Iterable[Step]]] = []
        self.remarks: list[str] = []
        self.read: set[str] = set()
        self._models: dict[syntax.Expr, Partial[Term]] = {}

    def bind(self, values: Mapping[str, object]) -> Context:
        """The same context with more bound variables, which hide declared names."""
        inner = object.__new__(Context)
        inner.__dict__.update(self.__dict__)
        inner.locals = {**self.locals, **values}
        return inner

    def apart(self, build: Callable[[Context], Value]) -> Partial[Value]:
        """What `build` makes, with its conditions, which this context does not take on."""
        inner = self.bind({})
        inner.conditions = []
        return Partial(build(inner), tuple(dict.fromkeys(inner.conditions)))

    def use(self, part: Partial[Value]) -> Value:
        """Make the part's conditions those of the value being built too."""
        self.conditions += part.conditions
        return part.value

    def inside(self, closure: values.Closure) -> Context:
        """The context for a formula's body: the names of its declaration, and this value."""
        declared = closure.context
        inner = self.bind({})
        inner.scope, inner.locals = declared.scope, declared.locals
        inner.suffixes = {**self.suffixes, **declared.suffixes}
        inner._models = declared._models if "in" in declared.suffixes else self._models
        return inner

    def with_model(self, model: Term) -> Context:
        """The same context, in which what follows `in` stands for this diagram."""
        inner = self.bind({})
        inner._models = dict.fromkeys(self.suffixes["in"], Partial(model))
        return inner

    def declares(self, name: str) -> bool:
        return name in self.locals or name in self.scope.definitions or name in self.scope.failed

    def suffix(self, word: str) -> Sequence[syntax.Expr]:
        self.read.add(word)
        return self.suffixes.get(word, ())

    @property
    def free_variables(self) -> bool:
        """Whether undeclared names in `I` and `H` are finite variables with any joint law."""
        return self.scope.free_variables

    @property
    def given(self) -> Sequence[syntax.Expr]:
        return self.suffix("given")

    @property
    def using(self) -> Sequence[syntax.Expr]:
        return self.suffix("using")

    @property
    def setting(self) -> syntax.Expr | None:
        """What follows `in`: a model or a calculus."""
        return next(iter(self.suffix("in")), None)

    @property
    def within(self) -> Scalar | None:
        for node in self.suffix("within"):
            tolerance = self.scalar(node)
            if (tolerance < 0) if isinstance(tolerance, Fraction) else not tolerance.is_nonnegative:
                raise InputError("a tolerance cannot be negative", node, "write `within 1e-6`")
            return tolerance
        return None

    @property
    def label(self) -> str | None:
        """The LaTeX that follows `label`."""
        for node in self.suffix("label"):
            if not isinstance(node, syntax.Name):
                raise InputError("a label is LaTeX in quotes", node, r'write `label "k_\theta"`')
            return node.name
        return None

    @property
    def has_model(self) -> bool:
        return "in" in self.suffixes

    @property
    def model_term(self) -> Term:
        node = self.setting
        if node is None:
            hint = "end the statement with `in MODEL`, where MODEL is a diagram with named wires"
            raise InputError("this needs a model", hint=hint)
        if node not in self._models:
            self._models[node] = Context(self.scope).apart(lambda outside: outside.diagram(node))
        return self.use(self._models[node])

    @property
    def model(self) -> Wiring:
        """The wiring of the diagram that follows `in`."""
        return self.model_term.wiring

    def evaluate(self, node: syntax.Expr) -> object:
        """The value of any expression. A diagram comes back as a `Term`."""
        return expressions.settled(expressions.evaluate(self, node))

    def scalar(self, node: syntax.Expr) -> Scalar:
        value = expressions.evaluate(self, node)
        if not values.is_scalar(value):
            raise values.wrong_sort(node, value, "a number")
        return value

    def whole_number(self, node: syntax.Expr, least: int = 0) -> int:
        value = self.scalar(node)
        if not isinstance(value, Fraction) or value.denominator != 1 or value < least:
            raise InputError(f"expected a whole number of at least {least}", node)
        return value.numerator

    def diagram(self, node: syntax.Expr) -> Term:
        return self.diagrams(node, generalise=False)[0]

    def diagrams(self, *nodes: syntax.Expr, generalise: bool = True) -> list[Term]:
        """Diagrams with one boundary, whose bare `id`s and `copy`s take spaces from each other.

        With `generalise`, a space that nothing fixes becomes a new abstract one.
        """
        sides = [expressions.evaluate(self, node) for node in nodes]
        return terms.parallel_arrows(nodes, sides, generalise)

    def spaces(self, node: syntax.Expr) -> Spaces:
        return spaces.spaces_of(self, node)

    def claim(self, node: syntax.Expr) -> Verdict:
        """The verdict, with the conditions under which the claim is made."""
        value, conditions = self.apart(lambda inner: expressions.evaluate(inner, node))
        if not isinstance(value, Verdict):
            hint = "compare it with `==` or `<=`, or use `show`"
            raise values.wrong_sort(node, value, "a claim", hint)
        return value.where(conditions)


# The elaborators take a Context, and a Context calls them.
from diagrammar.elaboration import values
from diagrammar.topics.diagrams import spaces, terms  # noqa: E402
from diagrammar.topics.expressions import evaluation as expressions
