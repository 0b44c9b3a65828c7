// Checking that a write lies inside a frame.
#include "encode/havoc.h"

struct Permit {
  const State *start;
  Locations allowed;
  bool covers_locals;
  long last_shared, last_private; // the blocks below these are born later
};

Permit *permit_new(Encoder *encoder, const Frame *frame, Scope scope, bool covers_locals) {
  Change change = {.frame = frame, .scope = scope};
  Permit permit = {scope.state, change_locations(encoder, scope.state, scope.state, &change),
                   covers_locals, encoder->last_shared, encoder->last_private};
  return arena_copy(encoder->arena, &permit, sizeof permit);
}

static Term existed(Encoder *encoder, const Permit *permit, Term block) {
  const Block *info = block_info(encoder, block);
  if (info && info->number < (info->number <= FIRST_PRIVATE_BLOCK ? permit->last_private
                                                                  : permit->last_shared))
    return truth(encoder, false);
  Term was_alive = is_alive(encoder, permit->start, block);
  return permit->covers_locals ? was_alive
                               : term_and(term_less_equal(number(encoder, 0), block), was_alive);
}

static Term byte_is_allowed(Encoder *encoder, const Permit *permit, Term block, Term position) {
  Term any = truth(encoder, false);
  FOR_EACH(const Region, region, permit->allowed.regions) {
    if (!region->bit_field)
      any = term_or(any, region_covers(encoder, region, &(Cells){.unit = 1}, block, position));
  }
  return any;
}

// The usual case, which needs no quantifier.
static Term lies_in_one(Encoder *encoder, const Permit *permit, const Region *written) {
  Term any = truth(encoder, false);
  FOR_EACH(const Region, region, permit->allowed.regions) {
    if (region->indexes->len || region->stride || (region->start && !written->start) ||
        (region->end && !written->end) ||
        (region->bit_field && region->bit_field != written->bit_field))
      continue;
    Term inside = term_and(region->condition, term_equal(region->block, written->block));
    if (region->bit_field) {
      inside = term_and(inside, term_equal(region->start, written->start));
    } else if (!written->bit_field) {
      if (region->start)
        inside = term_and(inside, term_less_equal(region->start, written->start));
      if (region->end)
        inside = term_and(inside, term_less_equal(written->end, region->end));
    }
    if (region->bit_field || !written->bit_field)
      any = term_or(any, inside);
  }
  return any;
}

static Term region_is_allowed(Encoder *encoder, const Permit *permit, const Region *written) {
  if (!written->block)
    return truth(encoder, false);
  Region bytes = *written;
  if (written->bit_field) {
    unsigned count = 0;
    bytes.start = bytes_span(encoder, (Address){written->block, written->start, written->bit_field},
                             written->type, &count);
    bytes.end = term_add(bytes.start, number(encoder, count));
    bytes.bit_field = NULL;
  }
  bytes.indexes = arena_list(encoder->arena);
  Term at = fresh_integer(encoder, "j");
  Term conjuncts[] = {region_covers(encoder, &bytes, &(Cells){.unit = 1}, written->block, at),
                      term_less_equal(number(encoder, 0), at),
                      term_less(at, encoder_block_size(encoder, written->block))};
  Term each = term_forall(1, &at,
                          term_implies(term_all(encoder->terms, G_N_ELEMENTS(conjuncts), conjuncts),
                                       byte_is_allowed(encoder, permit, written->block, at)));
  Term allowed = term_implies(existed(encoder, permit, written->block),
                              term_or(lies_in_one(encoder, permit, written), each));
  return indexes_close(encoder, written->indexes, allowed, true);
}

Term permit_covers(Encoder *encoder, const Permit *permit, Scope scope, const GPtrArray *locations,
                   bool are_own) {
  Frame frame = {.locations = (GPtrArray *)locations};
  Locations written =
      change_locations(encoder, scope.state, scope.state, &(Change){&frame, .scope = scope});
  FOR_EACH(const Variable, variable, written.variables) {
    bool counts = variable->kind == VARIABLE_GLOBAL ||
                  (permit->covers_locals && are_own && variable->kind != VARIABLE_TEMPORARY &&
                   state_holds(encoder, permit->start, variable));
    if (counts && !g_ptr_array_find(permit->allowed.variables, variable, NULL))
      return truth(encoder, false);
  }
  Term all = truth(encoder, true);
  encoder->binder_depth++;
  FOR_EACH(const Region, region, written.regions)
    all = term_and(all, region_is_allowed(encoder, permit, region));
  encoder->binder_depth--;
  return all;
}
