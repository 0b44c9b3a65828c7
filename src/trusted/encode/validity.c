// What annotations can ask about memory: validity, separation, initialisation and blocks.
#include "encode/provenance.h"

static Address member_target(Encoder *encoder, const Member *member, Term *aligned) {
  *aligned = truth(encoder, true);
  encoder->binder_depth += member->indexes->len > 0;
  Address target = pointer_target(encoder, member->scope, member->element, aligned);
  encoder->binder_depth -= member->indexes->len > 0;
  return target;
}

static GPtrArray *pointed_regions(Encoder *encoder, Scope scope, const Expr *pointers,
                                  bool allows_stride) {
  GPtrArray *regions = arena_list(encoder->arena);
  const GPtrArray *members = set_members(encoder, scope, pointers);
  FOR_EACH(const Member, member, members) {
    Term aligned = NULL;
    Address target = member_target(encoder, member, &aligned);
    const Type *type = member->element->type->element;
    if (target.bit_field) {
      unsigned count = 0;
      target = (Address){target.block, bytes_span(encoder, target, type, &count), NULL};
      type = type_array(encoder->arena, type_byte(), count);
    }
    if (type->kind == TYPE_ARRAY && type->length < 0)
      type = type->element;
    Region *region = region_of_member(encoder, member, target, type, aligned, allows_stride);
    encoder->binder_depth += member->indexes->len > 0;
    Provenance provenance = provenance_of(encoder, member->scope, member->element);
    encoder->binder_depth -= member->indexes->len > 0;
    // The bounds of a row that changes with an index would have to be quantified along with it.
    FOR_EACH(const Index, index, provenance.low ? member->indexes : NULL)
      provenance.low =
          provenance.low && term_contains(provenance.low, index->constant) ? NULL : provenance.low;
    encoder->limited += provenance.low != NULL;
    region->array_start = provenance.low;
    region->array_end = provenance.high;
    list_add(regions, region);
  }
  return regions;
}

static Term for_all_of(Encoder *encoder, const Region *region, Term claim) {
  return indexes_close(encoder, region->indexes, term_implies(region->condition, claim), true);
}

static Term is_valid(Encoder *encoder, const State *state, const Region *region, BlockKind least) {
  if (!region->start || !region->end)
    return for_all_of(encoder, region, truth(encoder, false));
  Term zero = number(encoder, 0);
  Term in_array = region->array_start
                      ? term_and(term_less_equal(region->array_start, region->start),
                                 term_less_equal(region->end, region->array_end))
                      : truth(encoder, true);
  Term conjuncts[] = {
      in_array,
      term_not(term_equal(region->block, zero)),
      term_less_equal(number(encoder, least), state_block_kind(encoder, state, region->block)),
      term_less_equal(zero, region->start),
      term_less_equal(region->end, encoder_block_size(encoder, region->block)),
      region->aligned};
  return for_all_of(encoder, region, term_all(encoder->terms, G_N_ELEMENTS(conjuncts), conjuncts));
}

static Term ends_before(Encoder *encoder, const Region *a, const Region *b) {
  return a->end && b->start ? term_less_equal(a->end, b->start) : truth(encoder, false);
}

static Term are_separated(Encoder *encoder, Scope scope, const Expr *expr) {
  Term all = truth(encoder, true);
  const GPtrArray *left = pointed_regions(encoder, scope, expr->operands[0], false);
  const GPtrArray *right = pointed_regions(encoder, scope, expr->operands[1], false);
  FOR_EACH(const Region, a, left) {
    FOR_EACH(const Region, b, right) {
      Term apart = term_or(term_not(term_equal(a->block, b->block)),
                           term_or(ends_before(encoder, a, b), ends_before(encoder, b, a)));
      all = term_and(all, for_all_of(encoder, a, for_all_of(encoder, b, apart)));
    }
  }
  return all;
}

static Term are_initialized(Encoder *encoder, Scope scope, const Expr *pointers) {
  Term all = truth(encoder, true);
  const GPtrArray *members = set_members(encoder, scope, pointers);
  FOR_EACH(const Member, member, members) {
    Term aligned = NULL;
    Address target = member_target(encoder, member, &aligned);
    Term is_set = memory_is_set(encoder, scope.state, target, member->element->type->element,
                                encoder->asks_reads);
    all = term_and(all, indexes_close(encoder, member->indexes,
                                      term_implies(member->condition, is_set), true));
  }
  return all;
}

Term encode_memory_predicate(Encoder *encoder, Scope scope, const Expr *expr) {
  if (expr->kind == EXPR_SEPARATED)
    return are_separated(encoder, scope, expr);
  if (expr->kind == EXPR_INITIALIZED || (expr->kind == EXPR_VALID_READ && encoder->asks_reads))
    return are_initialized(encoder, scope, expr->operands[0]);
  Term all = truth(encoder, true);
  const GPtrArray *regions = pointed_regions(encoder, scope, expr->operands[0], true);
  FOR_EACH(const Region, region, regions)
    all = term_and(all, is_valid(encoder, scope.state, region,
                                 expr->kind == EXPR_VALID ? BLOCK_WRITABLE : BLOCK_READ_ONLY));
  return all;
}

Value encode_block_query(Encoder *encoder, Scope scope, const Expr *expr) {
  Address target = pointer_target(encoder, scope, expr->operands[0], NULL);
  Term zero = number(encoder, 0), at_start = term_equal(target.byte_offset, zero), answer = NULL;
  Term is_null = term_equal(target.block, zero);
  switch (expr->kind) {
  case EXPR_BASE_ADDRESS: return value_pointer(encoder, expr->type, target.block, zero);
  case EXPR_OFFSET: answer = target.byte_offset; break;
  case EXPR_BLOCK_LENGTH: answer = encoder_block_size(encoder, target.block); break;
  case EXPR_VALID_FUNCTION:
    answer = term_and(term_and(at_start, term_not(is_null)),
                      unspecified(encoder, "is_function", at_start->sort, 1, &target.block));
    break;
  case EXPR_FREEABLE:
    answer = term_and(term_and(at_start, term_not(is_null)),
                      term_equal(state_block_kind(encoder, scope.state, target.block),
                                 number(encoder, BLOCK_ALLOCATED)));
    break;
  default:
    answer =
        term_and(term_not(is_null), term_equal(state_block_kind(encoder, scope.state, target.block),
                                               number(encoder, BLOCK_DEAD)));
    break;
  }
  return value_scalar(encoder, expr->type, answer);
}
