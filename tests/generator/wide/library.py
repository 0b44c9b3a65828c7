"""Steps that call the C library on the program's objects."""
from objects import automatic, new_object
from shapes import BYTE, CHAR, INT, Array, is_character


def buffer(draft, is_text=False, **use):
    """The start of some bytes."""
    place = draft.find(is_character if is_text else lambda _: True, has_address=True, **use)
    if is_text and not (place and place.room > 1):
        array = new_object(draft, Array(CHAR, draft.pick(4, 6)))
        if not (use.get("writes") and array.objects[0].is_const):
            return array.part("[0]", CHAR, [0, 0])
    return place


def length(draft, *places):
    """A count of bytes for each input, which fits unless the program dares."""
    room = max(1, min(place.room for place in places))
    counts = [draft.pick(room, room, min(room, places[0].shape.size),
                         draft.rng.randint(1, room))] * 2
    if draft.dares(0.3):
        counts[1] = room + draft.pick(1, 1, 2, 4)
    return counts


def string(draft, place):
    draft.reach(place, [1, 1])
    draft.examine(place, place.room)
    rooms = draft.by_input([spot.high - spot.offset for spot in place.spots])
    draft.say(f'WRONG_IF(!memchr({place.address}, 0, {rooms}), "the string has no end");')
    if any(each.may_be_unset for each in place.objects):
        draft.say(f"READS(strlen((char *){place.address}));")
    return f"(char *){place.address}"


def overwrite(draft, place, counts, source=None):
    draft.reach(place, counts)
    draft.fill(place, min(counts), source)


def bytes_call(draft):
    function = draft.pick("memcpy", "memcpy", "memmove", "memset", "memset", "memcmp")
    to = buffer(draft, writes=function != "memcmp", reads=function == "memcmp")
    source = to if function == "memset" else buffer(draft, reads=function == "memcmp")
    if not (to and source):
        return
    draft.begin(function)
    counts = length(draft, to, source)
    size = draft.by_input(counts)
    if function == "memset":
        overwrite(draft, to, counts)
        draft.say(f"memset({to.address}, {draft.pick(0, 0, 1, 255)}, {size});")
        return
    if function == "memcmp":
        for place in (to, source):
            draft.reach(place, counts)
            draft.examine(place, max(counts))
            draft.piece.is_doubtful |= any(each.may_be_unset for each in place.objects)
        draft.observe(f"(memcmp({to.address}, {source.address}, {size}) > 0)")
    elif draft.dares(0.15):
        draft.note("null for no bytes")
        draft.piece.is_doubtful = True  # the other pointers are not judged
        draft.say(f"{function}({to.address}, a ? 0 : {source.address}, 0);")
    else:
        overlap = [a for a, count in enumerate(counts) if a in to.overlaps(source, count, count)]
        if overlap and function == "memcpy" and not draft.dares(0.5):
            function = "memmove"
        draft.forbid(overlap * (function == "memcpy"), "the copy overlaps")
        draft.reach(source, counts)
        overwrite(draft, to, counts, source)
        draft.say(f"{function}({to.address}, {source.address}, {size});")


def string_call(draft):
    function = draft.pick("strcpy", "strncpy", "strcat", "snprintf", "strlen", "strchr", "strcmp")
    writes = function in ("strcpy", "strncpy", "strcat", "snprintf")
    place = buffer(draft, True, writes=writes, reads=function == "strcat" or not writes)
    source = function == "snprintf" and buffer(draft, True, reads=True)
    if not place:
        return
    draft.begin(function).has_strings = True
    counts, to = length(draft, place) if writes else [1, 1], f"(char *){place.address}"
    texts = ['"' + ("123456789" * 9)[:count - 1] + '"' for count in counts]
    if function == "strcpy":
        overwrite(draft, place, counts)
        draft.say(f"strcpy({to}, {draft.by_input(texts)});")
    elif function == "strncpy":
        overwrite(draft, place, counts)
        draft.say(f'strncpy({to}, "{draft.pick("x", "xyzxyzxyz")}", {draft.by_input(counts)});')
    elif function == "strcat":
        rooms = draft.by_input([(spot.high if spot.in_array else spot.object.shape.size)
                                - spot.offset for spot in place.spots])
        draft.say(f'WRONG_IF(strlen({string(draft, place)}) + 2 > {rooms}, "outside the array");',
                  f'strcat({to}, "z");')
        draft.written.append(place)
    elif function == "snprintf":
        arguments = '"%d", a'
        if source and (source.objects[0] is not place.objects[0] or draft.dares(0.9)):
            arguments = f'"x%s", {string(draft, source)}'
            draft.forbid(place.overlaps(source, 1, 1), "the copy overlaps")
            draft.piece.is_doubtful |= bool(set(source.objects) & set(place.objects))
        # What matters is what it writes, and its contract asks for all the room that it is told of.
        draft.piece.is_doubtful |= counts[0] != counts[1]
        draft.reach(place, [1, 1])
        draft.piece.varies = True
        draft.say(f"snprintf({to}, {draft.by_input(counts)}, {arguments});")
        draft.written.append(place)
    else:
        draft.observe({"strlen": "strlen({})", "strchr": "!strchr({}, 'b')",
                       "strcmp": '(strcmp({}, "ab") > 0)'}[function].format(string(draft, place)))


def stream_call(draft):
    function = draft.pick("fread", "fgets", "read", "fgetc")
    place = buffer(draft, function == "fgets", writes=True)
    if draft.chance(0.4):
        place = automatic(draft, Array(BYTE, 4), unset=1).part("[0]", BYTE, [0, 0])
    if not place:
        return
    draft.begin(function).is_doubtful = True  # what it reads is an input
    draft.piece.has_strings = True
    counts, name = length(draft, place), draft.name("stream")
    size = draft.by_input(counts)
    if function == "read":
        draft.reach(place, counts)
        call, failure = f"read(0, {place.address}, {size})", "< 1"
    else:
        draft.say(f'FILE *{name} = fopen("/dev/{draft.pick("null", "zero")}", "r");',
                  f"if (!{name}) abort();")
        call, failure = {"fread": (f"fread({place.address}, 1, {size}, {name})", f"!= {size}"),
                         "fgets": (f"fgets((char *){place.address}, {size}, {name})", "== 0"),
                         "fgetc": (f"fgetc({name})", "< 0")}[function]
    draft.say(f"{call};" if draft.dares(0.6) else f"if ({call} {failure}) exit(0);")
    if function != "fgetc":
        overwrite(draft, place, [1, 1])
        draft.observe(f"(*(unsigned char *){place.address} ? 1 : 1)")
    if function != "read":
        draft.say(f"fclose({name});")
        if draft.dares(0.5):
            draft.forbid([0, 1], "the stream is closed")
            draft.say(f"{draft.pick('fclose', 'fgetc', 'feof')}({name});")


def print_call(draft):
    place = draft.find(reads=True, has_address=True)
    if not place:
        return
    draft.begin("printf").has_strings = True
    if is_character(place.shape) and place.room > 1:
        conversion, argument = "%s", string(draft, place)
    elif draft.dares(0.5):
        conversion, argument = draft.pick(("%s", place.address), ("%ld", "a"), ("%d", "1.0"),
                                          ("%d %d", "a"))
        draft.forbid([0, 1] * (conversion != "%s" or not is_character(place.shape)),
                     "the argument does not suit the format")
        draft.piece.is_doubtful = True
    else:
        conversion = "%f" if place.shape.family == "float" else "%lu"
        argument = "(unsigned long)" * (conversion == "%lu") + draft.read(place)
    start = draft.pick("printf(", "printf(", "fprintf(stdout, ", "fprintf(stderr, ")
    draft.note(start.partition("(")[2].strip(", ") or "printf")
    tail = draft.pick("", "\\n", " %%", "\\0%d")
    draft.note(*["format with a zero"] * ("0" in tail))
    draft.say(f'{start}"{conversion}{tail}", {argument});')


def number_call(draft):
    """A call on numbers, whose result or errno is observed."""
    function, arguments = draft.pick(
        ("sqrt", ["4.0", "-1.0"]), ("log", ["1.0", "0.0", "-1.0"]), ("exp", ["0.0", "1000.0"]),
        ("fmod", ["5.0, 2.0", "1.0, 0.0", "a, 2.0"]), ("lround", ["2.5", "-0x1p63", "-0.5"]),
        ("floor", ["-0.5", "2.0"]), ("fabs", ["-1.0"]), ("abs", ["-a", "-2147483647 - a"]),
        ("strtol", ['"12", 0, 10', '"99999999999999999999", 0, 10']), ("atoi", ['"1"', '" -7x"']),
        ("malloc", ["8", "1UL << 50"]), ("calloc", ["2, 4", "1UL << 40, 1024"]))
    piece, name = draft.begin(function), draft.name("outcome")
    argument = draft.rng.choice(arguments)
    call, piece.has_strings = f"{function}({argument})", '"' in argument
    draft.forbid([1] * argument.startswith("-2147"), "the result does not fit")
    if "alloc" in function or draft.chance(0.5):
        draft.note("errno")
        piece.varies = True
        piece.first.append(f"{'void *' if 'alloc' in function else 'double '}${name};")
        draft.say(f"errno = 0; ${name} = {call};")
        draft.observe("errno")
    else:
        draft.observe(f"({call} {draft.pick('==', '>')} 1)")


def sort_call(draft):
    """The library calls back a comparison, which the program may call too."""
    array = new_object(draft, Array(INT, 2))
    if array.objects[0].is_const:
        return
    piece, name = draft.begin("qsort"), f"${draft.name('callee')}"
    piece.is_doubtful = True  # the comparison is checked on any arguments
    left, right = "*(const int *)p", "*(const int *)q"
    piece.first.append(f"static int {name}(const void *p, const void *q) {{ return "
                       + draft.pick(f"{left} - {right}", f"{left} > {right}") + "; }")
    draft.say(f"{array.text}[0] = {draft.pick(1, 2147483647)}; {array.text}[1] = -2;",
              *[f"h += {name}(&(int){{2}}, &(int){{1}});"] * draft.chance(0.6),
              f"qsort({array.text}, 2, sizeof(int), {name});")
    draft.roots.remove(array)
