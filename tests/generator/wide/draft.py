"""A program while it is written, with what is known of its objects and pointers.

Where each lvalue lies is known for both inputs. So the steps keep a program defined unless it
`dares`, and write WRONG_IF before each breach of a rule that sanitizers may overlook.
"""
import random
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from shapes import (Array, Record, declare, is_character, is_integer, is_scalar, leaves,
                    may_access, parts)
from text import INPUTS, Piece

DARING = 0.45  # the share of programs that may break a rule


@dataclass(eq=False)
class Object:
    shape: object
    storage: str  # "automatic", "static" or "allocated"
    vague: set  # bytes whose value is unspecified
    align: int
    is_const: bool = False
    unset: set = field(default_factory=set)  # only a guide: MemorySanitizer is the referee
    may_be_unset: bool = False
    ended_by: Piece = None


@dataclass(frozen=True)
class Spot:
    """A byte of an object, and the part of the object that a pointer to it came from."""
    object: Object
    offset: int
    low: int
    high: int
    in_array: bool = False

    def moved(self, distance):
        return replace(self, offset=self.offset + distance)

    def bytes(self, size):
        return set(range(self.offset, self.offset + size))


@dataclass(frozen=True)
class Place:
    text: str
    shape: object
    spots: tuple  # for each input
    has_address: bool = True
    is_constant: bool = False  # whether its address is a constant expression at file scope

    @property
    def address(self):
        return self.text[2:-1] if self.text.startswith("(*") and self.text.endswith(")") \
            else f"&{self.text}"

    @property
    def room(self):
        return min(spot.high - spot.offset for spot in self.spots)

    @property
    def objects(self):
        return [spot.object for spot in self.spots]

    def part(self, step, shape, offsets):
        in_array = isinstance(self.shape, Array)
        spots = tuple(
            Spot(spot.object, spot.offset + offset, spot.offset, spot.offset + self.shape.size,
                 True) if in_array else
            Spot(spot.object, spot.offset + offset, spot.offset + offset,
                 spot.offset + offset + shape.size) for spot, offset in zip(self.spots, offsets))
        return Place(self.text + step, shape, spots,
                     self.has_address and (in_array or self.shape.lends_members),
                     self.is_constant and len(set(offsets)) == 1 and "a" not in step)

    def overlaps(self, other, size=None, other_size=None):
        """The inputs on which the two share a byte."""
        return [a for a, (one, two) in enumerate(zip(self.spots, other.spots))
                if one.object is two.object
                and one.bytes(size or self.shape.size) & two.bytes(other_size or other.shape.size)]


def whole(text, target, is_constant=False):
    return Place(text, target.shape, (Spot(target, 0, 0, target.shape.size),) * len(INPUTS),
                 is_constant=is_constant)


class Draft:
    def __init__(self, seed, flags, is_main):
        self.rng, self.flags, self.is_main = random.Random(seed), flags, is_main
        self.pieces, self.count = [], 0
        self.roots = []  # the places in scope: variables, and what each pointer points to
        self.shapes = []
        self.written = []  # places worth reading back
        self.risks = int(self.chance(DARING))

    def chance(self, probability):
        return self.rng.random() < probability

    def pick(self, *choices):
        return self.rng.choice(choices)

    def dares(self, probability=0.2):
        if self.risks and self.chance(probability):
            self.risks -= 1
            return True
        return False

    def name(self, stem):
        self.count += 1
        return f"{stem}_{self.count}"

    @property
    def piece(self):
        return self.pieces[-1]

    def begin(self, *features):
        self.pieces.append(Piece(features=set(features)))
        return self.piece

    def note(self, *features):
        self.piece.features.update(features)

    def say(self, *lines):
        self.piece.body += lines

    def observe(self, value):
        self.say(f"h = h * 3 + {value};")

    @contextmanager
    def block(self, opening, closing, feature):
        first, roots, written = self.begin(feature), self.roots[:], self.written[:]
        self.say(opening)
        yield first
        self.pieces.append(Piece(body=[closing], needs=[first], is_closing=True))
        self.roots, self.written = roots, written

    def forbid(self, inputs, rule):
        if inputs:
            condition = "1" if len(set(inputs)) == len(INPUTS) else f"a == {inputs[0]}"
            self.say(f'WRONG_IF({condition}, "{rule}");')

    def constant(self, shape):
        if shape.family == "float":
            return self.pick("0.0", "1.0", "1.5", "-2.0", "0.25")
        if shape.family == "bool":
            return self.pick("0", "1")
        if shape.size > 1 and self.chance(0.3):
            return self.pick("258", "772", "32767") if shape.size == 2 else \
                self.pick("16909060", "65536", "2147483647")
        return str(self.rng.randint(0, 9))

    def index(self, count):
        """An index as text, and its value on each input."""
        values = [self.rng.randrange(count)] * 2
        if self.chance(0.2):
            values[1] = self.rng.randrange(count)
        if self.dares(0.04):
            values[1] = self.pick(count, count, -1)
        return self.by_input(values), values

    def by_input(self, values):
        low, high = values
        return str(low) if low == high else f"(a ? {high} : {low})"

    def descend(self, place, wanted):
        """A random part of a place whose type is wanted, if the way taken has one."""
        while not (wanted(place.shape) and (is_scalar(place.shape) or self.chance(0.7))):
            if is_scalar(place.shape):
                return None
            if isinstance(place.shape, Record):
                step, shape, offset = self.rng.choice(parts(place.shape))
                place = place.part(step, shape, [offset] * 2)
            else:
                text, values = self.index(place.shape.count)
                element = place.shape.element
                place = place.part(f"[{text}]", element, [each * element.size for each in values])
                if not all(spot.low <= spot.offset < spot.high for spot in place.spots):
                    return self.first_leaf(place, wanted)
        return place

    def first_leaf(self, place, wanted):
        """Inside an element that is out of bounds, the bounds stay those of its array."""
        path, shape, _ = leaves(place.shape)[0]
        return Place(place.text + path, shape, place.spots, False) if wanted(shape) else None

    def find(self, wanted=is_scalar, reads=False, writes=False, has_address=False):
        """A place in scope, more often a recent one, or None."""
        for _ in range(12):
            risks = self.risks
            root = self.roots[max(self.rng.randrange(len(self.roots)) for _ in range(2))]
            place = self.descend(root, wanted)
            if place and (place.has_address or not has_address):
                is_unset = reads and any(spot.bytes(place.shape.size) & spot.object.unset
                                         for spot in place.spots)
                if writes and any(each.is_const for each in place.objects):
                    pass
                elif not (is_unset or any(each.ended_by for each in place.objects)) \
                        or self.dares(0.6):
                    return place
            self.risks = risks
        return None

    def check_alive(self, place, rule):
        self.piece.needs += [each.ended_by for each in place.objects if each.ended_by]
        self.forbid([a for a, each in enumerate(place.objects) if each.ended_by], rule)

    def reach(self, place, sizes):
        """States the rules for touching, on each input, so many bytes from a place on."""
        self.check_alive(place, "the object is dead")
        for a, (spot, size) in enumerate(zip(place.spots, sizes)):
            if spot.offset < 0 or spot.offset + size > spot.object.shape.size:
                self.forbid([a], "outside the object")
            elif spot.offset < spot.low or spot.offset + size > spot.high:
                self.forbid([a] * spot.in_array, "outside the array")
                self.piece.is_doubtful = True

    def access(self, place):
        self.reach(place, [place.shape.size] * 2)
        if "-fno-strict-aliasing" in self.flags:
            return
        for a, spot in enumerate(place.spots):
            declared = spot.object.shape
            if not all(may_access(declared, spot.offset + offset, leaf)
                       for _, leaf, offset in leaves(place.shape)):
                self.piece.is_doubtful = True
                if (is_scalar(place.shape) and spot.object.storage != "allocated"
                        and not any(is_character(leaf) for _, leaf, _ in leaves(declared))):
                    self.forbid([a], "the object has another type")

    def examine(self, place, size):
        """Notes that the value of these bytes matters."""
        if any(spot.bytes(size) & spot.object.vague for spot in place.spots):
            self.note("padding")
            if any(spot.bytes(size) & (spot.object.vague - spot.object.unset)
                   for spot in place.spots):
                self.note("any value")
            self.piece.is_doubtful = True

    def read(self, place):
        self.access(place)
        self.examine(place, place.shape.size)
        if any(each.may_be_unset for each in place.objects):
            self.say(f"READS({place.text});")
        return place.text

    def number(self, place):
        """The value of a scalar place, as an integer."""
        text = self.read(place)
        return text if place.shape.family != "float" else f"({text} > 0) + ({text} > 1)"

    def fill(self, place, size, source=None):
        """Notes that these bytes are written, perhaps with those of `source`."""
        for a, spot in enumerate(place.spots):
            spot.object.unset -= spot.bytes(size)
            if source:
                origin = source.spots[a]
                shift, copied = spot.offset - origin.offset, origin.bytes(size)
                spot.object.unset |= {byte + shift for byte in copied & origin.object.unset}
                spot.object.vague |= {byte + shift for byte in copied & origin.object.vague}
                spot.object.may_be_unset |= origin.object.may_be_unset
        self.written.append(place)

    def write(self, place, source=None):
        self.access(place)
        self.fill(place, place.shape.size, source)
        return place.text

    def value(self, shape):
        """An expression with no side effects, to store in a scalar."""
        other = self.chance(0.25) and is_integer(shape) and self.find(is_integer, reads=True)
        if other:
            return f"{self.read(other)} {self.pick('+', '-', '^', '&')} {self.rng.randint(1, 7)}"
        return "a" if self.chance(0.12) else self.constant(shape)

    def initialiser(self, shape):
        if is_scalar(shape):
            return self.constant(shape)
        if isinstance(shape, Array) and is_character(shape.element) and self.chance(0.7):
            return '"' + "abcdefgh"[:self.rng.randint(0, shape.count - self.chance(0.9))] + '"'
        inner = parts(shape)
        most = 1 if getattr(shape, "is_union", False) else len(inner)
        count = self.pick(most, self.rng.randint(1, most))
        if self.chance(0.35):
            entries = [f"{step} = {self.initialiser(each)}"
                       for step, each, _ in self.rng.sample(inner, count)]
        else:
            entries = [self.initialiser(each) for _, each, _ in inner[:count]]
        return "{" + ", ".join(entries) + "}"


def cast(shape, pointer):
    return f"({declare(shape, '*')}){pointer}"
