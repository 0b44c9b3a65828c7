"""A random program from a seed: a few objects, and steps that work on each other's results."""
import assertions
import calls
import expressions
import library
import objects
import pointers
from draft import Draft
from text import Program

ROUND = 500  # consecutive seeds share their compiler flags, and so a native build
BATCH = 50  # and so many share a run of proviso, which has room for one `main`
DIALECTS = [(), (), ("-funsigned-char", "-fshort-enums"), (), (), ("-fno-strict-aliasing",), (),
            ("-fwrapv",), (), ("-fno-strict-overflow",)]
TWINS = 0.4  # the share of programs with a false claim
CONTROLS = [("if (a) {", "}"), ("if (!a) {} else {", "}"), ("if (!a) {", "}"), ("({", "});"),
            ("for (;;) {", "break; }"), ("do {", "} while (0);"),
            ("switch (a) { case 1: h++; default: {", "} }")]


def controlled(draft):
    """Only steps that end no object's life, so that what is known holds on both inputs."""
    with draft.block(*draft.rng.choice(CONTROLS), "control"):
        draft.pick(objects.store, objects.update, objects.copy, calls.setter,
                   library.bytes_call)(draft)


def inner_block(draft):
    objects.short_life(draft, step)


STEPS = {
    objects.new_object: 3, objects.new_string: 1, objects.store: 12, objects.update: 4,
    objects.load: 3, objects.copy: 5, objects.release: 5, inner_block: 3, controlled: 4,
    pointers.new_pointer: 16, pointers.either_pointer: 2, pointers.container: 2,
    pointers.compare: 3, calls.setter: 7, calls.getter: 2, calls.by_value: 3, calls.promise: 3,
    calls.linkage: 2, calls.reenter: 10, expressions.order: 5, expressions.arithmetic: 2,
    expressions.bit_field: 1, expressions.real: 1, expressions.built_in: 1.5,
    assertions.validity: 1.5, assertions.separation: 1.5, assertions.initialisation: 3,
    library.bytes_call: 6, library.string_call: 0.7, library.stream_call: 0.35,
    library.print_call: 0.35, library.number_call: 0.9, library.sort_call: 0.15,
}


def step(draft):
    """Takes one step that finds something to work on."""
    count = len(draft.pieces)
    while len(draft.pieces) == count:
        draft.rng.choices(list(STEPS), list(STEPS.values()))[0](draft)


def generate(seed, size):
    flags, is_main = DIALECTS[seed // ROUND % len(DIALECTS)], seed % BATCH == 0
    draft = Draft(seed, flags, is_main)
    for _ in range(draft.pick(1, 1, 2)):
        objects.new_object(draft)
    if draft.chance(0.4):
        pointers.new_pointer(draft)
    for _ in range(draft.rng.randint(max(1, size - 1), size + 1)):
        step(draft)
    objects.read_back(draft)
    twin = draft.pick(0, 1) if draft.chance(TWINS) else None
    return Program(seed, draft.pieces, flags, is_main, twin)
