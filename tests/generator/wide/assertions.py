"""Steps that assert in ACSL what is known of memory, or on one input its opposite."""
from pointers import anything, living


def claim(draft, predicate, truths):
    """`truths` says for each input whether the predicate holds."""
    if draft.dares(0.6):
        wrong = draft.pick(0, 1)
        truths[wrong] = not truths[wrong]
        draft.forbid([wrong], "the assertion is false")
    high, low = (f"{'' if truth else '!'}{predicate}" for truth in reversed(truths))
    draft.say(f"//@ assert {low if low == high else f'a == 1 ? {high} : {low}'};", ";")


def validity(draft):
    place = draft.find(anything, has_address=True)
    if place:
        draft.begin("\\valid").needs += [each.ended_by for each in place.objects if each.ended_by]
        is_beyond, may_write = draft.chance(0.3), draft.chance(0.5)
        step = max(each.shape.size for each in place.objects) * is_beyond
        draft.piece.is_doubtful = any(
            spot.offset + place.shape.size > spot.high for spot in place.spots)
        claim(draft, f"\\valid{'' if may_write else '_read'}({place.address} + {step})",
              [not (is_beyond or each.ended_by or (may_write and each.is_const))
               for each in place.objects])


def separation(draft):
    one, other = living(draft), living(draft)
    if one and other and not any(each.is_const for each in one.objects):
        draft.begin("\\separated")
        claim(draft, f"\\separated({one.address}, {other.address})",
              [a not in one.overlaps(other) for a in (0, 1)])


def initialisation(draft):
    place = draft.find(reads=True, has_address=True)
    if place and any(each.may_be_unset for each in place.objects) \
            and not any(each.ended_by for each in place.objects):
        draft.begin("\\initialized")
        draft.say(f"//@ assert \\initialized({place.address});", ";")
        draft.observe(draft.number(place))
