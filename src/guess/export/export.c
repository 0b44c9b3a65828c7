#include "export/export.h"

#include "hints/hints.h"
#include "infer/infer.h"

#include <string.h>

static void say_where(Query *query, const char *what, Range range) {
  Position position = range_start(range);
  query_comment(query, "%s:%u:%u: %s", range.file ? range.file->path : "", position.line,
                position.column, what);
}

static void emit(const Exporter *exporter, const Query *query, const char *name) {
  g_autofree char *safe =
      g_strcanon(g_strdup(name), G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_-", '_');
  exporter->emit(safe, query_print(query, exporter->style, NULL), exporter->data);
}

static void assume_premises(Query *query, const GPtrArray *premises) {
  FOR_EACH(const Premise, premise, premises)
    query_assume(query, premise->name, premise->formula);
}

// The facts that all of the goal's claims have are hypotheses; the others go into the conjecture.
static Query *query_of_goal(const Problem *problem, const ProofGoal *goal) {
  Query *query = query_new(problem->terms);
  unsigned shared = problem->facts->len;
  FOR_EACH(const Claim, claim, goal->claims)
    shared = MIN(shared, claim->fact_count);
  g_autoptr(GPtrArray) formulas = g_ptr_array_new();
  for (unsigned i = 0; i < shared; i++) {
    query_assume(query, "fact", problem->facts->pdata[i]);
    list_add(formulas, problem->facts->pdata[i]);
  }

  query->conjecture = term_bool(problem->terms, true);
  FOR_EACH(const Claim, claim, goal->claims) {
    Term later = term_all(problem->terms, claim->fact_count - shared,
                          (const Term *)problem->facts->pdata + shared);
    query->conjecture =
        term_and(query->conjecture, term_implies(term_and(later, claim->guard), claim->formula));
  }
  list_add(formulas, query->conjecture);
  g_autoptr(GPtrArray) premises =
      tactic_relevant_premises(problem, formulas->len, (const Term *)formulas->pdata);
  assume_premises(query, premises);
  return query;
}

static Unsupported export_goals(Arena *arena, const Exporter *exporter, const Prover *prover,
                                const Function *function) {
  const Additions *additions =
      prover->settings->infer ? &infer_function(arena, prover, function, NULL)->additions : NULL;
  const Proof *proof = proof_new(arena, prover, function, additions);
  if (proof->conditions->unsupported.what)
    return proof->conditions->unsupported;
  unsigned number = 0;
  FOR_EACH(const ProofGoal, goal, proof->goals) {
    const char *kind = goal_kind_name(goal->goal.kind);
    Query *query = query_of_goal(&proof->problem, goal);
    Range range = goal_range(&goal->goal);
    say_where(query, arena_printf(arena, "%s goal of %s", kind, function->name),
              range.file ? range : function->range);
    query_comment(query, "%s", goal_text(arena, &goal->goal));
    emit(exporter, query, arena_printf(arena, "%s-%03u-%s", function->name, ++number, kind));
  }
  return (Unsupported){0};
}

Unsupported export_function(const Exporter *exporter, const Program *program,
                            const Function *function, const Settings *settings) {
  static const char *const modes[] = {[MODE_VERIFICATION] = "verification",
                                      [MODE_TERMINATION] = "termination",
                                      [MODE_INVARIANTS] = "invariants"};
  if (function->unsupported.what || function->unsupported_contract.what)
    return function->unsupported.what ? function->unsupported : function->unsupported_contract;
  Arena *arena = arena_new();
  Unsupported unsupported = {0};
  if (exporter->mode == MODE_GOALS) {
    unsupported = export_goals(
        arena, exporter,
        &(Prover){.program = program, .settings = settings, .guessers = &usual_guessers}, function);
  } else {
    Query *query = export_loop(terms_new(arena), function, exporter->mode);
    const Stmt *loop = function->body->statements->pdata[0];
    say_where(query, arena_printf(arena, "the loop's %s problem", modes[exporter->mode]),
              loop->range);
    g_autofree char *stem = g_path_get_basename(loop->range.file->path);
    if (g_str_has_suffix(stem, ".gcl"))
      stem[strlen(stem) - strlen(".gcl")] = '\0';
    emit(exporter, query,
         arena_printf(arena, "%s-%s", g_ascii_isalnum(stem[0]) ? stem : "loop",
                      modes[exporter->mode]));
  }
  // What it names may live in the arena.
  if (unsupported.what)
    unsupported.what = arena_strdup(program->arena, unsupported.what);
  arena_free(arena);
  return unsupported;
}

Unsupported export_lemma(const Exporter *exporter, const Program *program, const Lemma *lemma,
                         const Settings *settings) {
  if (lemma->unsupported.what)
    return lemma->unsupported;
  Arena *arena = arena_new();
  Query *query = query_new(terms_new(arena));
  Encoder *encoder = encoder_new(query->terms, program, NULL);
  query->conjecture = encode_lemma(encoder, lemma);
  assume_premises(
      query, prover_premises(
                 &(Prover){.program = program, .settings = settings, .guessers = &usual_guessers},
                 encoder, NULL, lemma));
  Unsupported unsupported = encoder_unsupported(encoder);
  if (unsupported.what) {
    unsupported.what = arena_strdup(program->arena, unsupported.what);
  } else {
    say_where(query, arena_printf(arena, "lemma %s", lemma->name), lemma->range);
    query_comment(query, "%s", clause_text(arena, lemma->clause));
    emit(exporter, query, arena_printf(arena, "%s-lemma", lemma->name));
  }
  arena_free(arena);
  return unsupported;
}
