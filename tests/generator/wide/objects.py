"""Steps that make types and objects, end their lives, and read and write them."""
from dataclasses import replace

from draft import Object, Place, whole
from shapes import (BYTE, CHAR, SCALARS, Array, Record, declare, is_integer, is_scalar,
                    lay_out, leaves, padding)


def new_record(draft, depth):
    keyword = draft.pick("struct", "struct", "union")
    if keyword == "union" and draft.chance(0.8):
        size = draft.pick(2, 4, 4, 8)
        members = [each if each.size == size else Array(each, size // each.size)
                   for each in draft.rng.sample([each for each in SCALARS + [BYTE] * 6
                                                 if size // 4 <= each.size <= size], 2)]
    else:
        members = [new_shape(draft, depth - 1) for _ in range(draft.pick(2, 2, 3))]
    attribute = ""
    if keyword == "struct" and draft.chance(0.12):
        is_flat = all(is_integer(each) for each in members)
        attribute = draft.pick("packed", 'scalar_storage_order("big-endian")' if is_flat
                               else "packed")
    tag = f"${draft.name('tag')}"
    record = lay_out(f"{keyword} {tag}", members, attribute == "packed", not attribute)
    draft.begin(keyword, *[attribute.partition("(")[0]] * bool(attribute))
    draft.piece.varies = attribute.startswith("scalar")
    draft.piece.header.append(
        f"{keyword} {f'__attribute__(({attribute})) ' * bool(attribute)}{tag} {{ "
        + "".join(f"{declare(shape, name)}; " for name, shape, _ in record.members) + "};")
    return record


def new_shape(draft, depth=2):
    roll = draft.rng.random()
    if depth == 0 or roll < (0.3 if depth == 2 else 0.6):
        return draft.rng.choice(SCALARS)
    if roll > 0.88:
        return Array(CHAR, draft.pick(3, 4, 5))
    if draft.chance(0.35):
        return Array(new_shape(draft, depth - 1), draft.pick(2, 2, 3))
    return new_record(draft, depth)


def some_shape(draft):
    if not (draft.shapes and draft.chance(0.4)):
        draft.shapes.append(new_shape(draft))
        return draft.shapes[-1]
    return draft.rng.choice(draft.shapes)


def make(draft, shape, storage):
    draft.begin()
    return Object(shape, storage, padding(shape), 16 if storage == "allocated" else shape.align)


def leave_unset(draft, target):
    draft.note("unset")
    target.unset, target.may_be_unset = set(range(target.shape.size)), True


def set_some(draft, place):
    for path, leaf, offset in leaves(place.shape, every_member=False)[:4]:
        if draft.chance(0.6):
            draft.say(f"{draft.pick('', '', '', 'if (a) ')}{place.text}{path} = "
                      f"{draft.constant(leaf)};")
            if not draft.piece.body[-1].startswith("if"):
                place.objects[0].unset -= set(range(offset, offset + leaf.size))


def automatic(draft, shape, unset=0.25):
    target, name = make(draft, shape, "automatic"), draft.name("local")
    place = whole(name, target)
    if draft.chance(unset):
        draft.say(f"{declare(shape, name)};")
        leave_unset(draft, target)
        set_some(draft, place)
    elif draft.chance(0.15):
        draft.note("compound literal")
        draft.say(f"{declare(shape, '*' + name)} = &{literal(draft, shape)};")
        return whole(f"(*{name})", target)
    else:
        aligned = "_Alignas(8) " * draft.chance(0.15)
        target.align = 8 if aligned else target.align
        draft.say(f"{aligned}{declare(shape, name)} = {draft.initialiser(shape)};")
    return place


def literal(draft, shape):
    text = draft.initialiser(shape)
    return f"({declare(shape)}){text if text.startswith('{') else '{' + text + '}'}"


def allocated(draft, shape):
    target, name = make(draft, shape, "allocated"), draft.name("block")
    is_zeroed = draft.chance(0.5)
    draft.note("calloc" if is_zeroed else "malloc")
    draft.say(f"{declare(shape, '*' + name)} = "
              f"{'calloc(1, ' if is_zeroed else 'malloc('}sizeof *{name});",
              f"if (!{name}) abort();")
    place = whole(f"(*{name})", target)
    if not is_zeroed:
        leave_unset(draft, target)
    set_some(draft, place)
    return place


def static(draft, shape):
    """Only `main` starts from the initialisers of objects that can be written."""
    target, name = make(draft, shape, "static"), f"${draft.name('global')}"
    target.is_const = draft.chance(0.3)
    declaration = "const " * target.is_const + declare(shape, name)
    cells = [(name + path, draft.constant(leaf), path)
             for path, leaf, _ in leaves(shape, every_member=False)]
    initialiser = draft.initialiser(shape)
    if target.is_const or draft.is_main:
        draft.note("initialiser of a global")
    elif len(cells) > 4:
        draft.note("memset")
        draft.say(f"memset(&{name}, 0, sizeof {name});")
    elif draft.chance(0.3):
        draft.note("precondition")
        # An equal float may still have the other zero's bytes.
        draft.piece.varies = any(leaf.family == "float" for _, leaf, _ in leaves(shape))
        draft.piece.requires += [f"{cell} == {value}" for cell, value, _ in cells]
        initialiser = "{" + ", ".join(f"{path} = {value}" if path else value
                                      for _, value, path in cells) + "}"
    else:
        draft.say(" ".join(f"{cell} = {value};" for cell, value, _ in cells))
    linkage = draft.pick("static", "static", "external", "second file")
    draft.note(linkage)
    if linkage == "second file":
        draft.piece.header.append(f"extern {declaration};")
    (draft.piece.second if linkage == "second file" else draft.piece.first).append(
        f"{'static ' * (linkage == 'static')}{declaration} = {initialiser};")
    return whole(name, target, is_constant=True)


def new_object(draft, shape=None):
    kinds = [automatic, automatic, static, static, allocated] + [static] * 4 * draft.is_main
    place = draft.rng.choice(kinds)(draft, shape or some_shape(draft))
    draft.roots.append(place)
    return place


def new_string(draft):
    draft.begin("string literal")
    text, name = draft.pick("ab", "\\0\\1\\2", "x\\0y", "123"), f"${draft.name('text')}"
    shape = Array(CHAR, 3 if text == "ab" else 4)
    place = whole(name, Object(shape, "static", set(), 1, is_const=True))
    draft.piece.first.append(f'static const char *{draft.pick("", "const ")}{name} = "{text}";')
    index = draft.rng.randrange(shape.count)
    draft.roots.append(place.part(f"[{index}]", CHAR, [index] * 2))
    draft.roots[-1] = replace(draft.roots[-1], is_constant=False)


def short_life(draft, step):
    """A pointer outlives the block that holds its object, or on one input an allocation."""
    shape, name = some_shape(draft), draft.name("kept")
    pointer = declare(shape, "*" + name)
    if draft.chance(0.3):
        target = make(draft, shape, "automatic")
        draft.note("compound literal")
        head = draft.pick("if ({}) h++;", "switch (!{}) {{ default: h++; }}", "{{ {}; }}",
                          "while (!{}) {{}}", "{};")
        draft.say(f"{pointer};", head.format(f"({name} = &{literal(draft, shape)})"))
        target.ended_by = draft.piece if head != "{};" else None
        draft.roots.append(whole(f"(*{name})", target))
        return
    with draft.block(f"{pointer}; {{", "}", "inner block"):
        inner = automatic(draft, shape)
        other = draft.pick(None, None, automatic, allocated, allocated, static)
        other = other(draft, shape) if other else inner
        draft.begin()
        choice = inner.address if other is inner else f"a ? {other.address} : {inner.address}"
        draft.say(f"{name} = (void *)({choice});")
        kept = Place(f"(*{name})", shape, (inner.spots[0], other.spots[1]))
        setter = draft.piece
        draft.roots += [inner, other]
        step(draft)
        if other.objects[0].storage == "allocated" and not other.objects[0].ended_by \
                and draft.chance(0.7):
            other.objects[0].ended_by = draft.begin("free")
            draft.piece.needs.append(setter)
            draft.say(f"if (a) free({name});")
    for each in kept.objects:
        if each.storage == "automatic":
            each.ended_by = draft.piece
    draft.begin().needs.append(setter)
    alias = draft.name("late")
    draft.say(f"{declare(shape, '*' + alias)} = {name};")
    draft.roots.append(replace(kept, text=f"(*{alias})"))


def release(draft):
    blocks = [root for root in draft.roots if root.has_address and root.spots[0] == root.spots[1]
              and root.objects[0].storage == "allocated"
              and (root.spots[0].offset == 0 and not root.objects[0].ended_by or draft.dares())]
    if not blocks:
        return
    place = draft.rng.choice(blocks)
    old, name = place.objects[0], draft.name("block")
    draft.begin()
    if draft.chance(0.5) or old.ended_by or place.spots[0].offset:
        draft.note("free")
        draft.say(f"free({place.address});")
    else:
        draft.note("realloc")
        draft.say(f"uintptr_t {name}_was = (uintptr_t){place.address};",
                  f"{declare(old.shape, '*' + name)} = realloc({place.address}, "
                  f"sizeof *{name});", f"if (!{name}) abort();")
        draft.roots.append(whole(f"(*{name})", replace(old, vague=set(old.vague),
                                                       unset=set(old.unset))))
        if draft.chance(0.4):
            draft.observe(f"((uintptr_t){name} == {name}_was)")
            draft.piece.varies = True
    old.ended_by = old.ended_by or draft.piece


def store(draft):
    place = draft.find(writes=True)
    if place:
        draft.begin()
        value = draft.value(place.shape)
        draft.say(f"{draft.write(place)} = {value};")


def update(draft):
    place = draft.find(is_integer, reads=True, writes=True)
    if place:
        draft.begin()
        draft.read(place)
        draft.fill(place, place.shape.size)
        draft.say(place.text + draft.pick("++", "--", " += 3", " -= a", " *= 2", " >>= 1", " |= 4",
                                          " /= 2", " %= a + 2") + ";")


def load(draft, place=None):
    place = place or draft.find(reads=True)
    if place:
        draft.begin()
        draft.observe(draft.number(place))


def source_for(draft, place):
    """Another place of the same type, made if need be."""
    source = draft.find(lambda shape: shape == place.shape)
    if not source or source.overlaps(place):
        return new_object(draft, place.shape)
    return source


def copy(draft):
    place = draft.find(lambda shape: isinstance(shape, Record), writes=True)
    if place:
        source = source_for(draft, place)
        draft.begin("struct assignment")
        draft.access(source)
        draft.say(f"{draft.write(place, source)} = {source.text};")


def read_back(draft):
    """Reads what was written, by another name if there is one."""
    for written in draft.written[-3:] or [None]:
        for _ in range(8):
            place = draft.find(is_scalar, reads=True)
            if place and (not written or place.overlaps(written, other_size=written.room or 1)):
                break
        load(draft, place)
