"""Steps that write expressions whose meaning is delicate: order, widths, floats and built-ins."""
from dataclasses import dataclass

from calls import define
from shapes import INTEGERS, is_integer

# Each way to join two operands, and how C orders them.
JOINS = [("h = h * 3 + ({0} - 2u * {1});", "unsequenced"), ("h += MIX;", "unsequenced"),
         ("{{ int t[2] = {{0}}; t[{0} & 1] = {1}; h += t[0]; }}", "unsequenced"),
         ("{{ unsigned t[2] = {{{0}, {1}}}; h += t[0] + ORDERED * t[1]; }}", "either"),
         ("h += ({0}, {1});", "fixed"), ("h += {0} && {1};", "fixed"),
         ("h += {0} ? {1} : 7;", "fixed")]


@dataclass
class Operand:
    text: str
    place: object = None
    writes: bool = False
    is_call: bool = False


def operand(draft, place):
    kind = place.shape.name
    form = draft.pick("read", "read", "step", "assign", "call", "call")
    if form == "call" and place.has_address:
        call = define(draft, "int", [f"{kind} *p"], ["*p = 6;", "return 1;"],
                      ["requires \\valid(p)", "assigns *p", "ensures *p == 6 && \\result == 1"])
        return Operand(call(place.address), place, True, True)
    if form in ("step", "assign"):
        text = draft.pick("({}++)", "(--{})") if form == "step" else "({} = 3)"
        return Operand(text.format(place.text), place, True)
    return Operand(place.text, place)


def ending(draft, place):
    """A call that ends the run or frees a block, and an operand that must come before or after."""
    target = place.objects[0]
    draft.piece.is_doubtful = True
    if (target.storage == "allocated" and place.has_address and not target.ended_by
            and all((spot.object, spot.offset) == (target, 0) for spot in place.spots)):
        draft.note("callee frees")
        call = define(draft, "int", ["void *p"], ["free(p);", "return 1;"],
                      ["requires \\freeable(p)", "assigns \\nothing", "ensures \\result == 1"])
        target.ended_by = draft.piece
        return [Operand(place.text), Operand(call(place.address))]
    draft.note("callee exits")
    call = define(draft, "int", ["int k"], ["if (!k) exit(0);", "return k;"])
    return [Operand(call("a")), Operand("(8 / a)")]


def order(draft):
    one = draft.find(is_integer, reads=True, writes=True)
    other = draft.pick(one, draft.find(is_integer, reads=True, writes=True))
    if not (one and other):
        return
    draft.begin("order of evaluation")
    join, sequence = draft.rng.choice(JOINS)
    for place in dict.fromkeys((one, other)):
        draft.observe(draft.read(place))  # an operand may be skipped, but its place's rules are not
    if draft.dares(0.3):
        left, right = ending(draft, one)
    else:
        left, right = operand(draft, one), operand(draft, other)
        clash = one.overlaps(other) if left.writes or right.writes else []
        if clash and sequence == "unsequenced" and not (left.is_call or right.is_call):
            if draft.dares(0.8):
                draft.forbid(clash, "the accesses are unsequenced")
            else:
                join, sequence = JOINS[-1]
        draft.piece.varies = bool(clash) and sequence != "fixed"
        # The other order may overflow.
        draft.piece.is_doubtful |= draft.piece.varies and (
            one.shape != other.shape or "++" in left.text + right.text)
        draft.written += [one, other]
    text = join.format(left.text, right.text).replace("ORDERED", draft.pick("1", "2"))
    if "MIX" in text:
        mix = define(draft, "unsigned", ["unsigned x", "unsigned y"],
                     [f"return x + {draft.pick(1, 2)} * y;"])
        text = text.replace("MIX", mix(left.text, right.text))
    draft.say(text)


def integer(draft, depth):
    if depth == 0:
        place = draft.chance(0.4) and draft.find(is_integer, reads=True)
        return draft.read(place) if place else draft.pick(
            "a", "1", "3", "-1", "7u", "31", "2147483647", "4294967295u", "'\\377'", "2L")
    operator = draft.pick("+", "-", "*", "/", "%", ">>", "<", "==", "&", "|")
    left = integer(draft, depth - 1)
    is_tame = operator in ("/", "%", ">>", "*") and not draft.dares(0.3)
    right = draft.pick("2", "3", "5u") if is_tame else integer(draft, draft.rng.randrange(depth))
    if operator in ("+", "-", "*", "/", "%", ">>"):
        # A compiler folds constants, and narrows a sum, before its sanitizer sees them.
        name = draft.name("term")
        draft.say(f"__typeof__({left} + 0) {name} = {left};",
                  f"__typeof__({name} {operator} {right}) {name}_all = {name} {operator} {right};")
        text = f"{name}_all"
    else:
        text = f"({left} {operator} {right})"
    return f"({draft.rng.choice(INTEGERS).name}){text}" if draft.chance(0.3) else text


def arithmetic(draft):
    draft.begin("arithmetic")
    draft.observe(integer(draft, draft.pick(1, 1, 2)))


def bit_field(draft):
    draft.begin("bit-field")
    kind, width = draft.pick(("unsigned", 3), ("int", 4), ("unsigned", 32), ("unsigned", 31),
                             ("unsigned long", 40), ("long", 33), ("unsigned long", 20),
                             ("_Bool", 1))
    name = draft.name("bits")
    draft.piece.varies = "long" in kind  # compilers differ on the type of such a field
    draft.say(f"struct {{ {kind} x : {width}; unsigned y : 2; }} {name} = "
              f"{{{draft.pick('-1', '5', 'a', '-a')}, 1}};")
    change = draft.pick("x++", "x -= 2", "y += 3", "x >>= 1")
    if draft.chance(0.4):
        # It adds as an int, which no sanitizer checks here.
        wraps = {"-fwrapv", "-fno-strict-overflow"} & set(draft.flags)
        if (change, width) == ("x++", 31) and not wraps:
            draft.say(f'WRONG_IF({name}.x == 2147483647, "the sum overflows");')
        draft.say(f"{name}.{change};")
    draft.observe(f"({name}.x {draft.pick('+ 1 != 0', '- 6 < 0', '> -1', '>> 1', '== -1')})"
                  f" + {name}.y")


def real(draft):
    draft.begin("floats")
    kind, name = draft.pick("double", "float"), draft.name("real")
    numbers = ["0.0", "-0.0", "1.0", "0.1", "3.0", "-2.5", "1e30"]
    draft.say(f"{kind} {name} = {draft.pick(*numbers[:3])}, {name}_by = {draft.pick(*numbers)};",
              f"{name} {draft.pick('/', '/', '*', '+', '-')}= {name}_by;")
    use = draft.pick("test", "test", "bytes", "conversion")
    if use == "bytes":
        draft.note("bytes of a float")
        draft.piece.varies = "/=" in draft.piece.body[-1]  # it may be a NaN
        draft.observe(f"((unsigned char *)&{name})[sizeof {name} - 1]")
    elif use == "conversion":
        draft.observe(f"({draft.pick('int', 'short', 'unsigned', '_Bool')}){name}")
    else:
        draft.observe(draft.pick("!isnan({})", "!isinf({})", "({} > 0.1)", "({0} == {0})",
                                 "!isfinite({})").format(name))


def built_in(draft):
    name = draft.name("known")
    feature, declaration, value = draft.pick(
        ("__builtin_constant_p", f"{draft.pick('const ', '')}int {name} = 5;",
         f"__builtin_constant_p({name})"),
        ("__builtin_add_overflow", f"{draft.rng.choice(INTEGERS[1:]).name} {name};",
         f"__builtin_add_overflow(a, {draft.pick('127', '-1', '2147483647')}, &{name})"),
        ("__builtin_clz", f"unsigned {name} = a + {int(not draft.dares())};",
         f"__builtin_{draft.pick('clz', 'ctz', 'popcount', 'bswap32')}({name})"),
        ("enum", f"enum {{ {name}_low = {draft.pick(0, -1)}, {name}_high = "
         f"{draft.pick(1, 200, 70000)} }} {name} = {name}_high;",
         f"sizeof {name} + ({name} > -1)"),
        ("_Generic", f"{draft.rng.choice(INTEGERS).name} {name} = 1;",
         f"_Generic({draft.pick('', '+')}{name}, int: 1, char: 2, default: 3)"),
        ("variable-length array", f"int {name}_count = a + {int(not draft.dares())}; "
         f"short {name}[{name}_count++];", f"sizeof {name} + {name}_count"))
    draft.begin(feature).varies = feature == "__builtin_constant_p"
    draft.say(declaration)
    draft.observe(value)
