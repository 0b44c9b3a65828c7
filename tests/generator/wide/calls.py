"""Steps that define functions and call them: inlined, through contracts, files and pointers."""
from draft import cast
from objects import source_for
from shapes import INT, Record, declare, is_integer


def define(draft, result, parameters, body, contract=None, attribute="", needs_contract=False):
    """Defines a function in some way, and gives what writes a call to it.

    Without a `contract` it is static, and so checked only where it is called.
    """
    name, piece = f"${draft.name('callee')}", draft.piece
    way = "static"
    if contract and (needs_contract or draft.chance(0.35)):
        way = draft.pick("contract", "contract", "callback",
                         "contract" if "$global" in " ".join(body) else "second file")
    target, extra = name, []
    if way == "callback":
        # A type of its own keeps other programs' functions from being targets.
        tag, table = f"struct ${draft.name('tag')}", f"${draft.name('table')}"
        piece.header.append(f"{tag} {{ int x; }};")
        parameters, extra = parameters + [f"{tag} context"], [f"({tag}){{0}}"]
    attributes = [each for each in (attribute, draft.pick("", "noinline")) if each]
    marks = f"__attribute__(({', '.join(attributes)})) " if attributes else ""
    signature = f"({', '.join(parameters) or 'void'})"
    head = f"{marks}{result} {name}{signature}"
    lines = [f"{head} {{", *(f"  {line}" for line in body), "}"]
    if way == "static":
        piece.first += ["static " + lines[0], *lines[1:]]
    else:
        draft.note(way)
        clauses = ["/*@", *(f"  {clause};" for clause in contract), "*/"]
        if way == "second file":
            piece.header += [*clauses, f"{head};"]
            piece.second += lines
        else:
            piece.first += clauses + lines
    if way == "callback":
        declaration, target = draft.pick(
            (f"static {result} (*const {table}[]){signature} = {{0, {name}}};", f"{table}[1]"),
            (f"static const struct {{ {result} (*run){signature}; }} {table} = {{{name}}};",
             f"{table}.run"),
            (f"static {result} (*{table}){signature};", f"({table} = {name})"))
        piece.first.append(declaration)
    return lambda *arguments: f"{target}({', '.join([*arguments, *extra])})"


class Passing:
    """One way for a callee to reach a place of its caller."""

    def __init__(self, draft, place, name, qualifier=""):
        self.place, self.parameters, self.arguments = place, [], []
        way = draft.pick("typed", "typed", "void *", "global pointer", "name")
        if way == "name" and place.is_constant and not qualifier:
            self.pointer = f"(&{place.text})"
        elif way == "global pointer" and not qualifier:
            self.pointer = f"${draft.name('global')}"
            draft.note("through global pointer")
            draft.piece.first.append(f"{declare(place.shape, '*' + self.pointer)};")
            draft.say(f"{self.pointer} = {cast(place.shape, place.address)};")
        elif way == "void *":
            draft.note("void * parameter")
            self.pointer = f"({cast(place.shape, name)})"
            self.parameters = [f"void *{qualifier}{name}"]
            self.arguments = [f"(void *){place.address}"]
        else:
            self.pointer = name
            self.parameters = [declare(place.shape, f"*{qualifier}{name}")]
            self.arguments = [cast(place.shape, place.address) if place.objects[0].is_const
                              else place.address]
        self.cell = f"*{self.pointer}"


def setter(draft):
    """A callee stores into one or two places, and returns the first. Its contract may lie."""
    places = [draft.find(writes=True, has_address=True) for _ in range(draft.pick(1, 2, 2))]
    if not all(places):
        return
    draft.begin("call")
    overlap = places[0].overlaps(places[1]) if places[1:] else []
    restrict = "restrict " * (len(places) == 2 and draft.chance(0.3)
                              and (not overlap or draft.dares(0.8)))
    if restrict:
        draft.note("restrict")
        draft.forbid(overlap, "two restrict pointers reach one object")
    ways = [Passing(draft, place, name, restrict) for place, name in zip(places, "pq")]
    values = [draft.constant(place.shape) for place in places]
    body = [f"{way.cell} = {value};" for way, value in zip(ways, values)]
    promises = [f"{way.cell} == {value}" for way, value in zip(ways, values)]
    frame = [way.cell for way in ways]
    contract = [f"requires \\valid({way.pointer})" for way in ways]
    if places[1:] and not overlap:
        contract.append(f"requires \\separated({ways[0].pointer}, {ways[1].pointer})")
    is_lie = draft.dares(0.25)
    if is_lie:
        draft.note("false contract")
        lie = draft.pick("frame", "value", "path")
        if lie == "frame":
            frame.pop()
        else:
            body[-1] = f"if (k) {body[-1]}" if lie == "path" else f"{ways[-1].cell} = k;"
    # A callee is proved for more calls than this one.
    draft.piece.is_doubtful |= is_lie or bool(overlap)
    contract += [f"assigns {', '.join(frame) or chr(92) + 'nothing'}"] * draft.chance(0.8)
    if draft.chance(0.2):
        contract.append(f"ensures \\initialized({ways[-1].pointer})")
    contract += [f"ensures {each}" for each in promises + ["\\result == 1"]]
    call = define(draft, "int", [each for way in ways for each in way.parameters] + ["int k"],
                  body + [f"return {promises[0]};"], contract,
                  draft.pick("", "", "", "nonnull", "cold"), needs_contract=is_lie)
    for place in places:
        draft.write(place)
    draft.observe(call(*(each for way in ways for each in way.arguments), "a"))


def getter(draft):
    place = draft.find(is_integer, reads=True, has_address=True)
    if place:
        draft.begin("call")
        draft.read(place)
        way = Passing(draft, place, "p")
        call = define(draft, place.shape.name, way.parameters, [f"return {way.cell};"],
                      [f"requires \\valid_read({way.pointer})", "assigns \\nothing",
                       f"ensures \\result == {way.cell}"], draft.pick("", "", "pure"))
        draft.observe(call(*way.arguments))


def by_value(draft):
    """A struct goes through a callee, which may leave it unset on one path."""
    place = draft.find(lambda shape: isinstance(shape, Record), writes=True)
    if not place:
        return
    source = source_for(draft, place)
    draft.begin("struct by value")
    draft.access(source)
    name, is_partial = place.shape.name, draft.dares(0.4)
    call = define(draft, name, [f"{name} from", "int k"],
                  [f"{name} to;", f"{'if (k) ' * is_partial}to = from;", "return to;"],
                  ["assigns \\nothing"] + ["ensures \\result == from"] * (not is_partial))
    # Equality of structs says nothing of a union's bytes, or of a NaN.
    draft.piece.is_doubtful = bool(draft.piece.features & {"contract", "callback", "second file"})
    draft.say(f"{draft.write(place, source)} = {call(source.text, 'a')};")
    if is_partial:
        draft.note("unset")
        for each in place.objects:
            each.may_be_unset = True


def promise(draft):
    """An attribute that an optimiser may rely on, true unless the program dares."""
    place = draft.find(is_integer, reads=True, writes=True, has_address=True)
    if not place:
        return
    attribute = draft.pick("const", "pure", "malloc", "assume", "nonnull", "returns_nonnull",
                           "static size", "cleanup")
    draft.begin(f"attribute {attribute}")
    is_false, kind = draft.dares(0.8), place.shape.name
    draft.piece.is_doubtful = is_false
    draft.observe(draft.read(place))
    maybe_null = f"a ? 0 : {place.address}" if is_false else place.address
    if attribute in ("const", "pure"):
        call = define(draft, "int", [f"{kind} *p"],
                      ["return *p ^= 1;" if is_false else "return p != 0;"], attribute=attribute)
        draft.say(f"{call(place.address)};")
        draft.observe(call(place.address))
    elif attribute == "malloc":
        call = define(draft, f"{kind} *", [f"{kind} *p"],
                      ["return p;"] if is_false else
                      ["p = malloc(sizeof *p);", "if (!p) abort();", "return p;"],
                      attribute="malloc, noipa")
        name = draft.name("fresh")
        draft.say(f"{kind} *{name} = {call(place.address)};", f"*{name} = 1; {place.text} = 2;")
        draft.observe(f"*{name}")
    elif attribute == "assume":
        test = f"k {draft.pick('>', '!=') if is_false else '>='} 0"
        call = define(draft, "int", ["int k"],
                      [f"__attribute__((assume({test})));", f"return {test};"])
        draft.observe(call("a"))
    elif attribute == "cleanup":
        name = f"${draft.name('callee')}"
        draft.piece.first += ["//@ requires \\valid(p) && \\valid(*p);",
                              f"static void {name}({kind} **p) {{ **p = 5; }}"]
        draft.say(f"{{ {kind} *guard __attribute__((cleanup({name}))) = {place.address}; }}")
    elif attribute == "static size":
        count = place.objects[0].shape.size + 1 if is_false else 1
        draft.forbid([1] * is_false, "the array is smaller than its parameter says")
        draft.observe(define(draft, "int", [f"{kind} p[static {count}]"],
                             ["return *p;"])(place.address))
    else:
        call = define(draft, f"{kind} *", [f"{kind} *p"], ["return p;"], attribute=attribute)
        draft.observe(f"!{call(maybe_null)}")
    draft.fill(place, place.shape.size)


def linkage(draft):
    """A function that has two definitions, two names, or no prototype."""
    way = draft.pick("inline", "weak", "alias", "no prototype", "size of a parameter",
                     "address of a local")
    piece, name = draft.begin(way), f"${draft.name('callee')}"
    one, other = draft.constant(INT), draft.constant(INT)
    argument = "a"
    if way == "inline":
        piece.first.append(f"inline int {name}(int k) {{ return {one}; }}")
        piece.second.append(f"int {name}(int k) {{ return {draft.pick(one, other)}; }}")
        piece.varies = True
    elif way == "weak":
        piece.first.append(f"__attribute__((weak)) int {name}(int k) {{ return {one}; }}")
        piece.second += [f"int {name}(int k) {{ return {other}; }}"] * draft.chance(0.6)
    elif way == "alias":
        piece.first += [f"int {name}_real(int k) {{ return k ? {one} : {other}; }}",
                        f'int {name}(int k) __attribute__((alias("{name}_real")));']
    elif way == "no prototype":
        kind = draft.pick("long", "double") if draft.dares(0.8) else draft.pick("int", "short")
        piece.header.append(f"int {name}();")
        draft.rng.choice([piece.first, piece.second]).append(
            f"int {name}(k) {kind} k; {{ return k < 0; }}")
        draft.forbid([0, 1] * (kind in ("long", "double")), "the argument has another type")
        argument = "-a"
    elif way == "size of a parameter":
        size = draft.pick("k", "k++", "++k", "k += 2")
        piece.first.append(f"static int {name}(int k, int p[{size}]) {{ return k; }}")
        argument = "a + 1, (int[8]){0}"
    else:
        is_dead = draft.dares(0.8)
        piece.first.append(f"static int *{name}(int k) {{ {'static ' * (not is_dead)}int own[2]; "
                           "return own + k; }")
        draft.forbid([0, 1] * is_dead, "the pointer dangles")
        name = "!" + name
    draft.observe(f"{name}({argument})")


def reenter(draft):
    """`main` runs again, and then does not find the initial values."""
    if draft.is_main and not any("main again" in piece.features for piece in draft.pieces):
        piece, name = draft.begin("main again"), f"${draft.name('turns')}"
        piece.first.append(f"static int {name} = 1;")
        piece.is_doubtful = True
        draft.observe(f"6 / ({name} + {int(not draft.dares(0.8))})")
        draft.say(f"if ({name} && n < 2) {{ {name} = 0; main(n, words); }}")
