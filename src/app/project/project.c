#include "project/project.h"

#include "pipeline/automatic.h"
#include "pipeline/outcome.h"
#include "report/merge.h"
#include "report/report.h"
#include "report/variants.h"

const Project *project_load(Arena *arena, const FrontOptions *front, Diagnostics *diagnostics) {
  Project project = {arena, front_load_variants(arena, front, diagnostics), arena_list(arena),
                     front->ignored_flags};
  FOR_EACH(const Variant, variant, project.variants)
    list_add(project.programs, variant->program);
  return project.variants ? arena_copy(arena, &project, sizeof project) : NULL;
}

static void assume(json_t *report, const char *text) {
  json_array_append_new(json_object_get(report, "assumptions"), assumption_json((Range){0}, text));
}

static unsigned count_inputs(const Program *program) {
  unsigned count = 0;
  FOR_EACH(const SourceFile, file, program->files)
    count += file->flags != NULL;
  return count;
}

static void warn_of_undecided(Arena *arena, json_t *report) {
  const GPtrArray *units = report_units(arena, report);
  FOR_EACH(const json_t, unit, units)
    FOR_EACH_JSON(goal, unit, "goals") {
      if (!g_str_equal(json_get_text(goal, "second_opinion"), "undecided"))
        continue;
      json_t *warning = json_diagnostic(&(Diagnostic){
          SEVERITY_WARNING, "second-opinion", "only one solver could decide this goal", {0}});
      json_object_update_existing(warning, goal);
      json_array_append_new(json_object_get(report, "diagnostics"), warning);
    }
}

json_t *project_verify(const Project *project, Selection selection, const Settings *settings,
                       const Progress *progress) {
  Arena *arena = project->arena;
  GPtrArray *builds = arena_list(arena);
  FOR_EACH(const Variant, variant, project->variants) {
    Build build = {variant->program, *settings, variant->label};
    Selection own =
        settings->automatic ? selection_through_callers(selection, variant->program) : selection;
    build.settings.functions = selection_names(own, variant->program);
    if (settings->automatic) {
      automatic_prepare(variant->program, &build.settings, progress);
      // More functions are now checked only at their calls.
      build.settings.functions = selection_names(own, variant->program);
    }
    list_add(builds, arena_copy(arena, &build, sizeof build));
  }
  json_t *reports = arena_json(arena, verify_builds(builds, progress)), *whole = NULL;
  for (unsigned i = 0; i < builds->len; i++)
    whole =
        variants_add(whole, json_array_get(reports, i), ((const Build *)builds->pdata[i])->label);
  merge_note_cut(arena, whole);
  if (settings->second_opinion)
    warn_of_undecided(arena, whole);
  variants_fold(whole);
  if (project->variants->len > 1 && count_inputs(project->programs->pdata[0]) > 1)
    assume(whole,
           "each build of a file is linked with the builds of the others that are most alike");
  for (char **flag = project->ignored_flags; flag && *flag; flag++)
    assume(whole,
           arena_printf(arena, "%s does not change what the code means (--ignore-flag)", *flag));
  if (selection.only || selection.excluded)
    json_object_set_new(whole, "selection", json_true());
  merge_sort_remarks(whole);
  return whole;
}
