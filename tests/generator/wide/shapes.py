"""C types, with their layout on an LP64 target."""
from dataclasses import dataclass


@dataclass(frozen=True)
class Scalar:
    name: str
    size: int
    family: str = "integer"  # or "float" or "bool"
    may_alias: bool = False
    is_packed: bool = False

    @property
    def align(self):
        return 1 if self.is_packed else self.size


@dataclass(frozen=True)
class Array:
    element: object
    count: int

    @property
    def size(self):
        return self.element.size * self.count

    @property
    def align(self):
        return self.element.align


@dataclass(frozen=True)
class Record:
    name: str  # with its keyword
    members: tuple  # (name, type, offset)
    size: int
    align: int
    lends_members: bool  # whether a plain pointer to a member is always good

    @property
    def is_union(self):
        return self.name.startswith("union")


CHAR, BYTE, INT = Scalar("char", 1), Scalar("unsigned char", 1), Scalar("int", 4)
INTEGERS = [CHAR, BYTE, Scalar("signed char", 1), Scalar("short", 2), Scalar("unsigned short", 2),
            INT, Scalar("unsigned", 4), Scalar("long", 8), Scalar("unsigned long", 8)]
SCALARS = 2 * INTEGERS + 6 * [INT] + [Scalar("float", 4, "float"), Scalar("double", 8, "float"),
                                      Scalar("_Bool", 1, "bool")]


def is_integer(shape):
    return isinstance(shape, Scalar) and shape.family == "integer"


def is_character(shape):
    return is_integer(shape) and shape.size == 1


def is_scalar(shape):
    return isinstance(shape, Scalar)


def lay_out(name, shapes, is_packed=False, is_plain=True):
    members, end, align = [], 0, 1
    for member, shape in zip("xyzw", shapes):
        own = 1 if is_packed else shape.align
        offset = 0 if name.startswith("union") else end + -end % own
        members.append((member, shape, offset))
        end, align = max(end, offset + shape.size), max(align, own)
    return Record(name, tuple(members), end + -end % align, align,
                  is_plain and not is_packed and name.startswith("struct"))


def declare(shape, inner=""):
    if isinstance(shape, Array):
        inner = f"({inner})" if inner.startswith("*") else inner
        return declare(shape.element, f"{inner}[{shape.count}]")
    return f"{shape.name} {inner}".strip()


def parts(shape):
    """The (designator, type, offset) of each element or member."""
    if isinstance(shape, Array):
        return [(f"[{index}]", shape.element, index * shape.element.size)
                for index in range(shape.count)]
    return [(f".{name}", inner, offset) for name, inner, offset in getattr(shape, "members", ())]


def leaves(shape, every_member=True):
    """The (path, type, offset) of each scalar; of a union's first member alone, if so asked."""
    if is_scalar(shape):
        return [("", shape, 0)]
    count = 1 if not every_member and getattr(shape, "is_union", False) else None
    return [(step + path, leaf, start + offset) for step, inner, start in parts(shape)[:count]
            for path, leaf, offset in leaves(inner, every_member)]


def padding(shape):
    """The bytes that a store into some member may leave unspecified."""
    if is_scalar(shape):
        return set()
    covers = [{start + byte for byte in set(range(inner.size)) - padding(inner)}
              for _, inner, start in parts(shape)]
    join = set.intersection if getattr(shape, "is_union", False) else set.union
    return set(range(shape.size)) - join(*covers)


def may_access(whole, offset, shape):
    """Whether C11 6.5p7 lets a scalar type reach into an object that was declared as `whole`."""
    return is_character(shape) or shape.may_alias or any(
        (start, leaf.size, leaf.family) == (offset, shape.size, shape.family)
        for _, leaf, start in leaves(whole))
