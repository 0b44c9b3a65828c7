"""Steps that make pointers, carry them about, convert them and compare them."""
from dataclasses import replace

from calls import define
from draft import Place, cast
from shapes import (BYTE, CHAR, INTEGERS, SCALARS, Record, Scalar, declare, is_character,
                    is_integer, is_scalar, lay_out, parts)


def anything(_):
    return True


def living(draft, wanted=anything):
    place = draft.find(wanted, has_address=True)
    return place if place and not any(each.ended_by for each in place.objects) else None


def view(draft, place):
    """The type at which a pointer to this place will be used."""
    roll, shape = draft.rng.random(), place.shape
    fitting = [each for each in SCALARS if each.size <= place.room]
    if not fitting:
        return shape
    if draft.dares(0.25):
        draft.note("view at another type")
        if isinstance(shape, Record) or draft.chance(0.2):
            members = [draft.rng.choice(fitting) for _ in range(2)]
            record = lay_out(f"struct ${draft.name('tag')}", members)
            if record.size <= place.room:
                draft.piece.header.append(
                    f"{record.name} {{ {members[0].name} x; {members[1].name} y; }};")
                draft.piece.is_doubtful = True
                return record
        return draft.rng.choice(fitting)
    if roll < 0.3:
        draft.note("view as bytes")
        return draft.pick(BYTE, BYTE, CHAR)
    if roll < 0.38 and is_integer(shape):
        draft.note("view with another sign")
        return draft.rng.choice([each for each in INTEGERS if each.size == shape.size])
    if roll < 0.46:
        draft.note("may_alias")
        base, name = draft.rng.choice(fitting), f"${draft.name('loose')}"
        draft.piece.header.append(
            f"typedef {base.name} __attribute__((may_alias, aligned(1))) {name};")
        return Scalar(name, base.size, base.family, may_alias=True, is_packed=True)
    return shape


def check_alignment(draft, place, shape):
    """Whether the pointer breaks the rule on some input."""
    count = len(draft.piece.body)
    for a, spot in enumerate(place.spots):
        if spot.offset % shape.align:
            draft.forbid([a], "the pointer is misaligned")
        elif spot.object.align < shape.align:
            # The ABI aligns arrays of 16 bytes or more.
            draft.forbid([a] * (spot.object.shape.size < 16), "the object may be misaligned")
            draft.piece.is_doubtful = True
    return len(draft.piece.body) > count


def carry(draft, place, shape, name):
    """Declares a pointer to `shape` that gets the place's address by some route."""
    pointer, address = declare(shape, "*" + name), place.address
    converted = cast(shape, address) if shape != place.shape or place.objects[0].is_const \
        else address
    own, outer = draft.name("via"), f"${draft.name('via')}"
    route = draft.pick("plain", "plain", "plain", "void *", "integer", "member", "array", "union",
                       "memcpy", "global pointer", "result", "out-parameter", "volatile")
    if route != "plain":
        draft.note(f"through {route}")
    if route == "global pointer":
        draft.piece.first.append(f"{draft.pick('static ', '')}{declare(shape, '*' + outer)};")
    if route == "volatile":
        draft.piece.is_doubtful = True  # each read of it is an input
    if route == "result":
        call = define(draft, "void *", ["void *p"], ["return p;"],
                      ["assigns \\nothing", "ensures \\result == p"])
        return [f"{pointer} = {call('(void *)' + address)};"]
    if route == "out-parameter":
        call = define(draft, "void", ["void **out", "void *p"], ["*out = p;"],
                      ["requires \\valid(out)", "assigns *out", "ensures *out == p"])
        if draft.chance(0.4):
            draft.piece.is_doubtful = True  # the pointer itself is accessed at another type
            return [f"{pointer}; {call(f'(void **)&{name}', '(void *)' + address)};"]
        return [f"void *{own}; {call('&' + own, '(void *)' + address)};", f"{pointer} = {own};"]
    return {
        "plain": [f"{pointer} = {converted};"],
        "void *": [f"void *{own} = (void *){address};", f"{pointer} = {own};"],
        "integer": [f"uintptr_t {own} = (uintptr_t){address};", f"{pointer} = {cast(shape, own)};"],
        "member": [f"struct {{ int n; {declare(shape, '*p')}; }} {own} = {{1, {converted}}};",
                   f"{pointer} = {own}.p;"],
        "array": [f"void *{own}[2] = {{[1] = (void *){address}}};", f"{pointer} = {own}[1];"],
        "union": [f"union {{ const {declare(place.shape, '*from')}; {declare(shape, '*to')}; }} "
                  f"{own} = {{{address}}};", f"{pointer} = {own}.to;"],
        "memcpy": [f"const {declare(place.shape, '*' + own)} = {address};",
                   f"{pointer}; memcpy(&{name}, &{own}, sizeof {name});"],
        "global pointer": [f"{outer} = {converted};", f"{pointer} = {outer};"],
        "volatile": [f"{declare(shape, '*volatile ' + own)} = {converted};", f"{pointer} = {own};"],
    }[route]


def offer(draft, name, shape, spots):
    """Puts what a pointer reaches in scope: its target, or one of that's neighbours."""
    low = max((spot.low - spot.offset + shape.size - 1) // shape.size for spot in spots)
    high = min((spot.high - spot.offset) // shape.size for spot in spots)
    steps = [draft.rng.randrange(low, high) if low < high else 0] * 2
    is_outside = draft.dares(0.08) and is_scalar(shape)
    if is_outside:
        steps[1] = draft.pick(high, low - 1)
    moved = tuple(spot.moved(step * shape.size) for spot, step in zip(spots, steps))
    text = f"(*{name})" if steps == [0, 0] else f"{name}[{draft.by_input(steps)}]"
    draft.roots.append(Place(text, shape, moved, has_address=not is_outside))


def new_pointer(draft):
    place = living(draft)
    if not place:
        return
    draft.begin()
    name, spots = draft.name("pointer"), place.spots
    if isinstance(place.shape, Record) and place.shape.lends_members and draft.chance(0.15):
        draft.note("first member")
        step, shape, _ = parts(place.shape)[0]
        spots = place.part(step, shape, [0, 0]).spots
    else:
        shape = view(draft, place)
    is_misaligned = check_alignment(draft, place, shape)
    if place.is_constant and draft.chance(0.6):
        name = "$" + name
        start = cast(shape, place.address)
        if (not draft.is_main and is_scalar(shape) and not place.objects[0].is_const
                and draft.chance(0.3) and (shape == place.shape or is_character(shape))):
            # A caller may pass the address that an exported pointer holds. It is outside the
            # run, so it must break no rule itself.
            draft.note("received pointer")
            draft.piece.first.append(f"{declare(shape, '*' + name)} = {start};")
            parameter = draft.name("given")
            draft.piece.received.append((declare(shape, "*" + parameter), name))
            draft.piece.requires.append(f"\\valid({parameter})")
            draft.piece.is_doubtful = True
            draft.roots.append(Place(f"(*{parameter})", shape, place.spots, has_address=False))
            return
        draft.note("address in an initialiser")
        storage, qualifier = draft.pick(("static ", "const "), ("static ", ""),
                                        ("", "" if draft.is_main else "const "))
        draft.piece.first.append(f"{storage}{declare(shape, f'*{qualifier}{name}')} = {start};")
    else:
        draft.say(*carry(draft, place, shape, name))
    if is_misaligned:
        # Copying its bytes converts nothing, and an initialiser is no part of the function's run.
        draft.say(f"h += !{name};")
    offer(draft, name, shape, spots)


def either_pointer(draft):
    one = living(draft)
    other = one and living(draft, lambda shape: shape == one.shape)
    if other:
        draft.begin("choice of pointers")
        name = draft.name("pointer")
        draft.say(f"{declare(one.shape, '*' + name)} = "
                  f"(void *)(a ? {other.address} : {one.address});")
        offer(draft, name, one.shape, (one.spots[0], other.spots[1]))


def container(draft):
    place = living(draft, lambda shape: isinstance(shape, Record) and shape.lends_members)
    if place:
        draft.begin("container_of")
        step, shape, _ = draft.rng.choice(parts(place.shape))
        member, name = draft.name("member"), draft.name("pointer")
        draft.say(f"const {declare(shape, '*' + member)} = &{place.text}{step};",
                  f"{declare(place.shape, '*' + name)} = " + cast(
                      place.shape, f"((char *){member} - offsetof({place.shape.name}, {step[1:]}))")
                  + ";")
        draft.roots.append(Place(f"(*{name})", place.shape, tuple(
            replace(spot, low=spot.offset, high=spot.offset + place.shape.size, in_array=False)
            for spot in place.spots)))


def shifted(draft, place):
    """A pointer near a place: in its array or just past it, unless the program dares."""
    size = place.shape.size
    steps = [draft.pick(0, place.room // size)] * 2
    if draft.dares(0.1):
        steps[1] = draft.pick(place.objects[1].shape.size // size + 1, -9, 2**61 - 1)
    spots = [spot.moved(step * size) for spot, step in zip(place.spots, steps)]
    draft.forbid([a for a, spot in enumerate(spots)
                  if not 0 <= spot.offset <= spot.object.shape.size], "the pointer strays")
    draft.piece.is_doubtful |= any(not spot.low <= spot.offset <= spot.high for spot in spots)
    return f"(char *)({place.address} + ({draft.by_input(steps)}))", spots


def compare(draft):
    places = [draft.find(anything, has_address=True) for _ in range(2)]
    if not all(places):
        return
    draft.begin("comparison of pointers")
    for place in places:
        draft.check_alive(place, "the pointer dangles")
    (one, ones), (other, others) = (shifted(draft, place) for place in places)
    apart = [a for a, pair in enumerate(zip(ones, others)) if pair[0].object is not pair[1].object]
    operator = draft.pick("==", "!=", "<", ">=", "-") if not apart or draft.dares() else "=="
    if operator not in ("==", "!="):
        draft.forbid(apart, "the pointers are into two objects")
    # The end of one object may be the start of another, and constants may be merged.
    draft.piece.varies = any(is_end(ones[a]) or is_end(others[a]) or ones[a].object.is_const
                             for a in apart)
    draft.observe(f"({one} {operator} {other})")


def is_end(spot):
    return spot.offset == spot.object.shape.size
