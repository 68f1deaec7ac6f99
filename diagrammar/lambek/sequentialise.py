"""From the axiom links of a proof net to a sequent proof.

Each left rule is used as soon as its premises exist. Left rules can always be moved towards the
axioms, so this succeeds in any of the calculi in which the net has a proof at all.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from diagrammar.lambek.inference import axiom, exchange, infer
from diagrammar.lambek.lattice import Link, Occurrence
from diagrammar.lambek.proofs import Proof, Rule
from diagrammar.lambek.search import Deep, unwind
from diagrammar.lambek.types import Compound, Over, Product, Slash


def sequentialise(
    antecedent: Sequence[Occurrence], goal: Occurrence, links: Iterable[Link]
) -> Proof:
    net = _Net([*antecedent, goal], links)
    partial = unwind(net.prove(goal))
    positions = {address: index for index, address in enumerate(partial.addresses)}
    return exchange(partial.proof, [positions[part.address] for part in antecedent])


class _Partial:
    """A proof under construction, with the address of each type of its antecedent."""

    def __init__(self, proof: Proof, addresses: list[int]) -> None:
        self.proof, self.addresses = proof, addresses

    def move(self, address: int, position: int) -> None:
        """Only in LP is the type ever somewhere else."""
        if self.addresses[position] != address:
            order = list(range(len(self.addresses)))
            order.insert(position, order.pop(self.addresses.index(address)))
            self.proof = exchange(self.proof, order)
            self.addresses = [self.addresses[index] for index in order]


class _Net:
    def __init__(self, conclusions: Sequence[Occurrence], links: Iterable[Link]) -> None:
        self.partners = {one: other for link in links for one, other in (link, link[::-1])}
        # The given types that each address is the result of, or a factor of.
        self.functions: dict[int, Occurrence] = {}
        self.products: dict[int, Occurrence] = {}
        pending = [(part, part is not conclusions[-1]) for part in conclusions]
        while pending:
            part, given = pending.pop()
            if part.address in self.partners or not isinstance(part.type, Compound):
                continue
            if isinstance(part.type, Slash):
                result, argument = part.result_and_argument
                pending += (result, given), (argument, not given)
                if given:
                    self.functions[result.address] = part
            else:
                pending += [(factor, given) for factor in part.parts]
                if given:
                    self.products.update((factor.address, part) for factor in part.parts)

    def prove(self, goal: Occurrence) -> Deep[_Partial]:
        partial: _Partial
        if goal.address in self.partners:
            head = self.partners[goal.address]
            partial = _Partial(axiom(goal.type), [head])
            yield self._use_left_rules(partial, [head])
        elif isinstance(goal.type, Product):
            partial = yield self.prove(goal.parts[0])
            right = yield self.prove(goal.parts[1])
            partial.proof = infer(Rule.PRODUCT_RIGHT, partial.proof, right.proof)
            partial.addresses += right.addresses
            yield self._use_left_rules(partial, self._factors(right))
        else:
            result, hypothesis = goal.result_and_argument
            partial = yield self.prove(result)
            rightward = isinstance(goal.type, Over)
            end = len(partial.addresses) - 1 if rightward else 0
            partial.move(hypothesis.address, end)
            partial.proof = infer(Rule.OVER_RIGHT if rightward else Rule.UNDER_RIGHT, partial.proof)
            del partial.addresses[end]
        return partial

    def _factors(self, partial: _Partial) -> list[int]:
        return list(filter(self.products.__contains__, partial.addresses)) if self.products else []

    def _use_left_rules(self, partial: _Partial, pending: list[int]) -> Deep[None]:
        while pending:
            address = pending.pop()
            if function := self.functions.get(address):
                minor = yield self.prove(function.result_and_argument[1])
                at = partial.addresses.index(address)
                if isinstance(function.type, Over):
                    rule, made = Rule.OVER_LEFT, [function.address, *minor.addresses]
                else:
                    rule, made = Rule.UNDER_LEFT, [*minor.addresses, function.address]
                partial.proof = infer(rule, minor.proof, partial.proof, position=at)
                partial.addresses[at : at + 1] = made
                pending += (function.address, *self._factors(minor))
            elif product := self.products.get(address):
                left, right = (factor.address for factor in product.parts)
                if left in partial.addresses and right in partial.addresses:
                    at = min(partial.addresses.index(left), partial.addresses.index(right))
                    partial.move(left, at)
                    partial.move(right, at + 1)
                    partial.proof = infer(Rule.PRODUCT_LEFT, partial.proof, position=at)
                    partial.addresses[at : at + 2] = [product.address]
                    pending.append(product.address)
