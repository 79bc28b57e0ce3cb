"""Users' formulas: parsed against an allow-list, never run.

A formula is evaluated in rationals as far as they go and in arb balls from there. sympy is loaded only to settle
what balls cannot: whether two sides are equal, and the floor of something that may be a whole number.
"""

import ast
import math
import operator
import warnings
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from fractions import Fraction
from functools import reduce
from typing import Any, NamedTuple, TypeAlias

from flint import arb, ctx, fmpq, fmpz

from minimax import bounds
from minimax.errors import BadInput, Undecided, quote, unknown
from minimax.numbers import PRECISION, Ratio, parse, ratio, to_arb, to_number


class Logarithm(NamedTuple):
    """ln of a positive rational: a log loss, known exactly."""

    of: fmpq


Real: TypeAlias = Ratio | arb
Known: TypeAlias = Ratio | Logarithm
Values: TypeAlias = Mapping[str, Known]

MOST_CHARACTERS = 1000
MOST_DIGITS = 10**4
MOST_BITS = math.ceil(MOST_DIGITS * math.log2(10))
MOST_DEPTH = 250
SPARE_BITS = 24  # of the precision that a result may lose
PRECISIONS = (PRECISION, 2**10, 2**13, 2**16)

ARITIES = dict.fromkeys(["sqrt", "ln", "log", "log2", "exp", "floor", "ceil", "g"], 1) | {"binomial": 2}
FUNCTIONS = [*ARITIES, "min", "max"]
CONSTANTS = {"pi": arb.pi, "e": arb.const_e}
ALIASES = {"T": "l", "ℓ": "l", "π": "pi"}
OPERATORS = {ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Div: operator.truediv}


class Undefined(BadInput):
    """The formula has no real value at this point."""


class _Imprecise(ArithmeticError):
    """A ball straddles a point where the function is undefined."""


class Formula:
    def __init__(self, text: str, variables: Iterable[str]) -> None:
        if len(text) > MOST_CHARACTERS:
            raise BadInput(f"The formula is too large: {len(text):,} characters, and the limit is {MOST_CHARACTERS:,}.")
        self.text = text
        self.variables: set[str] = set()
        self._allowed = list(variables)
        self._source = " ".join(text.replace("^", "**").replace("\N{MINUS SIGN}", "-").split())
        self._literals: dict[ast.AST, Ratio] = {}
        try:
            with warnings.catch_warnings(action="ignore"):
                self._tree = ast.parse(self._source, mode="eval").body
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            raise BadInput(f"{quote(text)} is not a formula. Check its brackets, and write products with *.") from None
        self._admit(self._tree, 0)

    def _admit(self, node: ast.expr, depth: int) -> None:
        if depth > MOST_DEPTH:
            raise BadInput(f"The formula {quote(self.text)} is too large: it nests more than {MOST_DEPTH} deep.")
        written = ast.get_source_segment(self._source, node) or self.text
        children: list[ast.expr] = []
        match node:
            case ast.Constant(value=int() | float()) if not written.isalpha():
                if (number := parse(written)) is None:
                    raise BadInput(f"{quote(written)} is too large, or not a decimal number, in {quote(self.text)}.")
                self._literals[node] = number
            case ast.Name():
                name = ALIASES.get(node.id, node.id)
                if name not in (*self._allowed, *CONSTANTS):
                    raise unknown("variable", node.id, [*self._allowed, *CONSTANTS])
                node.id = name
                self.variables |= {name} - set(CONSTANTS)
            case ast.UnaryOp(op=ast.USub() | ast.UAdd()):
                children = [node.operand]
            case ast.BinOp() if type(node.op) in (*OPERATORS, ast.Pow):
                children = [node.left, node.right]
            case ast.Call(func=ast.Name(id=name), keywords=[]):
                if name not in FUNCTIONS:
                    raise unknown("function", name, FUNCTIONS)
                if len(node.args) != ARITIES.get(name, max(len(node.args), 2)):
                    raise BadInput(f"{name} takes {ARITIES.get(name, '2 or more')} argument(s), in {quote(written)}.")
                children = node.args
            case _:
                raise BadInput(f"{quote(written)} is not allowed in a formula. Use numbers, + - * / ** and functions.")
        for child in children:
            self._admit(child, depth + 1)

    def value(self, values: Values) -> Real:
        """A rational where the arithmetic stayed rational; else a ball whose width is far below 1e-9, however large
        it is and however much its terms cancel.
        """
        narrow, result = arb(2) ** (SPARE_BITS - ctx.prec), None
        for bits in (ctx.prec, *(bits for bits in PRECISIONS if bits > ctx.prec)):
            try:
                with ctx.workprec(bits):
                    result = self._evaluate(self._tree, values)
                if not isinstance(result, arb) or result.rad() < narrow:
                    return result
            except _Imprecise:
                continue
            except (ZeroDivisionError, Undefined):
                break
        if result is not None:
            raise BadInput(f"The formula {quote(self.text)} is too large: its terms cancel over too many digits.")
        point = ", ".join(f"{name} = {quote(to_number(real(values[name])))}" for name in sorted(self.variables))
        raise Undefined(f"The formula {quote(self.text)} is undefined{f' at {point}' if point else ''}.")

    def is_defined(self, values: Values) -> bool:
        try:
            self.value(values)
        except Undefined:
            return False
        return True

    def _evaluate(self, node: ast.expr, values: Values) -> Real:
        if node in self._literals:
            return self._literals[node]
        if isinstance(node, ast.Name):
            return CONSTANTS[node.id]() if node.id in CONSTANTS else real(values[node.id])
        name, children = _operation(node)
        arguments = [self._evaluate(child, values) for child in children]
        try:
            result = _apply(name, arguments)
        except OverflowError:
            raise BadInput(f"The formula {quote(self.text)} is too large: over {MOST_DIGITS:,} digits.") from None
        except _Imprecise:  # an argument may be rational in disguise, as sqrt(2)**2 is
            settled = [self._settle(child, values, ball) for child, ball in zip(children, arguments, strict=True)]
            result = _apply(name, settled)
        return result

    def _settle(self, node: ast.expr, values: Values, ball: Real) -> Real:
        if not isinstance(ball, arb):
            return ball
        simple = self._symbolic(node, values).simplify()
        return ratio(int(simple.p), int(simple.q)) if simple.is_Rational else ball

    def symbolic(self, values: Values) -> Any:
        """The formula as a sympy number."""
        self.value(values)  # refuses what is too large for sympy to build
        return self._symbolic(self._tree, values)

    def _symbolic(self, node: ast.expr, values: Values) -> Any:
        import sympy

        if node in self._literals or (isinstance(node, ast.Name) and node.id not in CONSTANTS):
            return to_sympy(values[node.id] if isinstance(node, ast.Name) else self._literals[node])
        if isinstance(node, ast.Name):
            return {"pi": sympy.pi, "e": sympy.E}[node.id]
        name, children = _operation(node)
        special = {"ln": sympy.log, "min": sympy.Min, "max": sympy.Max, "ceil": sympy.ceiling, "pow": sympy.Pow}
        special |= {"log2": lambda x: sympy.log(x, 2), "g": lambda z: z / (1 + sympy.sqrt(1 + z)) ** 2}
        function = special.get(name) or getattr(operator, name, None) or getattr(sympy, name)
        return function(*(self._symbolic(child, values) for child in children))

    def compare(self, values: Values, number: Known) -> int:
        """The sign of the formula minus `number`."""
        return sign(
            lambda: _apply("sub", [self.value(values), real(number)]),
            lambda: self.symbolic(values) - to_sympy(number),
            f"{quote(self.text)} equals {quote(number)}",
        )


def real(number: Known) -> Real:
    if isinstance(number, Logarithm):
        return 0 if number.of == 1 else arb(number.of).log()
    return number


def to_sympy(number: Known | fmpq) -> Any:
    import sympy

    if isinstance(number, Logarithm):
        return sympy.log(to_sympy(number.of))
    return sympy.Rational(int(number.numerator), int(number.denominator))


def sign(value: Callable[[], Real], symbolic: Callable[[], Any], question: str) -> int:
    """The exact sign of a number, from balls of rising precision and, if they all hold 0, from algebra."""
    for bits in PRECISIONS:
        with ctx.workprec(bits):
            number = value()
        if number > 0 or number < 0 or number == 0:
            return (number > 0) - (number < 0)
        if bits == PRECISIONS[1] and _vanishes(symbolic()):
            return 0
    raise Undecided(f"Cannot decide whether {question}.")


def symbolic_sign(number: Any, question: str) -> int:
    """The exact sign of a sympy number whose ball holds 0."""
    from sympy.core.evalf import PrecisionExhausted

    for digits in (200, 5000):
        with suppress(PrecisionExhausted):
            if number != 0 and (value := number.evalf(15, maxn=digits, strict=True)) != 0:
                return 1 if value > 0 else -1
        if digits == 200 and _vanishes(number):
            return 0
    raise Undecided(f"Cannot decide whether {question}.")


def _vanishes(number: Any) -> bool:
    import sympy

    with suppress(ValueError):  # sympy sorts terms by their text, and Python will not write a very long integer
        if number == 0 or sympy.expand(number) == 0 or sympy.simplify(number) == 0:
            return True
        return bool(number.is_algebraic and sympy.minimal_polynomial(number).is_Symbol)
    return False


def _operation(node: ast.expr) -> tuple[str, list[ast.expr]]:
    if isinstance(node, ast.UnaryOp):
        return "neg" if isinstance(node.op, ast.USub) else "pos", [node.operand]
    if isinstance(node, ast.BinOp):
        return "pow" if isinstance(node.op, ast.Pow) else OPERATORS[type(node.op)].__name__, [node.left, node.right]
    assert isinstance(node, ast.Call) and isinstance(node.func, ast.Name)
    return node.func.id, node.args


def _apply(name: str, arguments: list[Real]) -> Real:
    rationals = [Fraction(argument) for argument in arguments if not isinstance(argument, arb)]
    exact = _rational(name, *rationals) if len(rationals) == len(arguments) else None
    if exact is not None:
        if _bits(exact) > MOST_BITS:
            raise OverflowError
        return ratio(exact.numerator, exact.denominator)
    if name == "truediv" and arguments[1] == 0:
        raise ZeroDivisionError
    if name in ("mul", "truediv") and 0 in rationals and (name == "mul" or arguments[1] != 0):
        return 0
    ball = _ball(name, *map(to_arb, arguments))
    if isinstance(ball, arb) and not ball.is_finite():
        raise Undefined if len(rationals) == len(arguments) else _Imprecise
    if isinstance(ball, arb) and ball != 0 and abs(abs(ball).log()) > MOST_DIGITS * math.log(10):
        raise OverflowError
    return ball


def _bits(number: Ratio) -> int:
    return max(number.numerator.bit_length(), number.denominator.bit_length())


def _rational(name: str, x: Fraction, *others: Fraction) -> Ratio | None:
    """The result, where it is plainly rational."""
    match name, x, others:
        case "min" | "max", _, _:
            return (min if name == "min" else max)(x, *others)
        case "floor" | "ceil", _, _:
            return getattr(math, name)(x)
        case "sqrt", _, _:
            return _power(x, Fraction(1, 2))
        case "pow", _, (exponent,):
            return _power(x, exponent)
        case "g", _, _:
            root = _power(1 + x, Fraction(1, 2))
            return None if root is None else x / (1 + root) ** 2
        case "log2", _, _ if x > 0 and (x.numerator * x.denominator).bit_count() == 1:
            return x.numerator.bit_length() - x.denominator.bit_length()
        case ("ln" | "log", 1, _) | ("exp", 0, _):
            return 1 - x
        case "binomial", _, (k,):
            return _binomial(x, k)
    return getattr(operator, name)(x, *others) if hasattr(operator, name) else None


def _power(base: Fraction, exponent: Fraction) -> Fraction | None:
    if exponent.denominator > 1:
        if base < 0 or exponent.denominator > MOST_BITS:
            return None
        root = Fraction(*(int(fmpz(part).root(exponent.denominator)) for part in base.as_integer_ratio()))
        if root**exponent.denominator != base:
            return None
        base = root
    if (_bits(base) - 1) * abs(exponent.numerator) > MOST_BITS:
        raise OverflowError
    return base**exponent.numerator


def _binomial(n: Fraction, k: Fraction) -> int | None:
    if n.denominator > 1 or k.denominator > 1 or n < 0:
        return None
    fewer = int(min(k, n - k))
    if fewer > 0 and fewer * (int(n // fewer).bit_length() - 1) > MOST_BITS:
        raise OverflowError
    return math.comb(int(n), fewer) if fewer >= 0 else 0


def _ball(name: str, x: arb, *others: arb) -> Real:
    if name in ("exp", "pow") and abs(x if name == "exp" else others[0] * abs(x).log()) > MOST_BITS:
        raise OverflowError
    match name:
        case "floor" | "ceil":
            if (whole := getattr(x, name)().unique_fmpz()) is None:
                raise _Imprecise
            return int(whole)
        case "min" | "max":
            return reduce(getattr(arb, name), others, x)
        case "binomial":
            return (x + 1).gamma() * (others[0] + 1).rgamma() * (x - others[0] + 1).rgamma()
        case "ln":
            return x.log()
        case "log2":
            return x.log_base(2)
        case "g":
            return bounds.g(x)
    return (getattr(operator, name, None) or getattr(arb, name))(x, *others)
