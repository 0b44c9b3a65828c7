// The C library's contracts and models against the real library, on seeded inputs.
//
// Each case is computed here and also written out as a C function that asserts the same outcome.
// The interpreter runs it, and checks the contract of each call on the way. A function with no
// model gets a body that plays back what the real one did.
#include "front/front.h"
#include "run/interpreter.h"

#include <arpa/inet.h>
#include <ctype.h>
#include <glib/gstdio.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

enum { SEED = 7, ROUNDS = 24, ROOM = 16 };

#define SIGN(x) (((x) > 0) - ((x) < 0))
#define PLACE(found) ((found) ? (char *)(found)-a : -1)
#define SAME_FLOAT(x, y) ((x) == (y) || ((x) != (x) && (y) != (y)))
#define TEXT(...) #__VA_ARGS__
#define DEFINITION(name, arguments) "#define " #name #arguments " " EXPANDED(name arguments) "\n"
#define EXPANDED(...) TEXT(__VA_ARGS__)

typedef struct {
  GString *text;
  GRand *random;
  unsigned count;
  char a[ROOM], b[ROOM];
  int c;
  size_t n;
  unsigned long long bits;
  double x, y;
} Cases;

static Cases cases_new(const char *opening) {
  GString *text = g_string_new("#include <assert.h>\n#include <stddef.h>\n");
  g_string_append(text, DEFINITION(SIGN, (x)) DEFINITION(PLACE, (found)));
  g_string_append(text, DEFINITION(SAME_FLOAT, (x, y)));
  return (Cases){.text = g_string_append(text, opening), .random = g_rand_new_with_seed(SEED)};
}

static int draw(Cases *cases, int count) {
  return g_rand_int_range(cases->random, 0, count);
}

static void draw_string(Cases *cases, char *text, const char *alphabet) {
  for (unsigned i = 0; i < ROOM; i++)
    text[i] = alphabet[draw(cases, (int)strlen(alphabet))];
  text[draw(cases, ROOM / 2 - 1)] = '\0';
}

static const double edges[] = {0,   -0.0, 1,  -1,       0.5,       -2.5, 0.49999999999999994,
                               709, 88,   -7, INFINITY, -INFINITY, NAN,  4.9e-324};

static double draw_double(Cases *cases) {
  return draw(cases, 2) ? edges[draw(cases, G_N_ELEMENTS(edges))]
                        : ldexp(g_rand_double(cases->random) - 0.5, draw(cases, 80) - 20);
}

static void draw_inputs(Cases *cases, const char *alphabet) {
  draw_string(cases, cases->a, alphabet);
  draw_string(cases, cases->b, alphabet);
  cases->c = draw(cases, 5) ? (unsigned char)alphabet[draw(cases, (int)strlen(alphabet))] : 0;
  cases->n = (size_t)draw(cases, ROOM / 2);
  cases->bits = (unsigned long long)g_rand_int(cases->random) << 32 | g_rand_int(cases->random);
  cases->bits = cases->bits << draw(cases, 64) >> draw(cases, 64);
  cases->x = draw_double(cases);
  cases->y = draw_double(cases);
}

static void write_bytes(Cases *cases, const char *name, const char *bytes) {
  g_string_append_printf(cases->text, "char %s[%d] = \"", name, ROOM);
  for (unsigned i = 0; i < ROOM; i++)
    g_string_append_printf(cases->text, "\\%03o", (unsigned char)bytes[i]);
  g_string_append(cases->text, "\"; ");
}

static void write_double(Cases *cases, const char *target, double value) {
  g_string_append_printf(cases->text, "%s = %s", target, value == -INFINITY ? "-" : "");
  if (isfinite(value))
    g_string_append_printf(cases->text, "%a; ", value);
  else
    g_string_append(cases->text, isnan(value) ? "__builtin_nan(\"\"); " : "__builtin_inf(); ");
}

// One case, on one line. `after` is what the real call left in `a`.
static void write_case(Cases *cases, const char *call, long long result, double real,
                       const char *after) {
  g_string_append_printf(cases->text, "void case_%u(void) { ", cases->count++);
  if (after) {
    write_bytes(cases, "a", cases->a);
    write_bytes(cases, "b", cases->b);
    write_bytes(cases, "after", after);
    g_string_append_printf(
        cases->text,
        "int c = %d; size_t n = %zu; unsigned long long bits = %lluU; "
        "played = %lluU; played_text = after; assert((long long)(%s) == played); "
        "for (int i = 0; i < %d; i++) assert(a[i] == after[i]); }\n",
        cases->c, cases->n, cases->bits, result, call, ROOM);
    return;
  }
  write_double(cases, "double x", cases->x);
  write_double(cases, "double y", cases->y);
  write_double(cases, "played_real", real);
  g_string_append_printf(cases->text, "double r = %s; assert(SAME_FLOAT(r, played_real)); }\n",
                         call);
}

#define PLAYED "long long played; double played_real; char *played_text;\n"

// `call` may name a, b, c, n and bits.
#define SAME(call)                                                                                 \
  do {                                                                                             \
    char a[ROOM];                                                                                  \
    memcpy(a, cases.a, ROOM);                                                                      \
    G_GNUC_UNUSED const char *b = cases.b;                                                         \
    G_GNUC_UNUSED int c = cases.c;                                                                 \
    G_GNUC_UNUSED size_t n = cases.n;                                                              \
    G_GNUC_UNUSED unsigned long long bits = cases.bits;                                            \
    long long result = (long long)(call);                                                          \
    write_case(&cases, #call, result, 0, a);                                                       \
  } while (0)

// The test's own position in a stream, `unread`, is in no frame.
static const Breach *first_breach(const Run *run) {
  FOR_EACH(const Breach, breach, run->failed_checks)
    if (!breach->because || !g_str_has_prefix(breach->because, "unread "))
      return breach;
  if (run->status == RUN_BROKEN)
    return &run->breach;
  return list_length(run->undecided) ? run->undecided->pdata[0] : NULL;
}

static void run_cases(Cases *cases) {
  char *path = NULL;
  g_close(g_file_open_tmp("library-XXXXXX.c", &path, NULL), NULL);
  assert_true(g_file_set_contents(path, cases->text->str, -1, NULL));
  Arena *arena = arena_new();
  Diagnostics *diagnostics = diagnostics_new(arena);
  FrontOptions options = {.paths = (char *[]){path, NULL},
                          .compiler_flags = (char *[]){"-Ishare/libc", "-fno-builtin", NULL},
                          .share_directory = "share"};
  const Program *program = front_load(arena, &options, diagnostics);
  g_remove(path);
  FOR_EACH(const Diagnostic, diagnostic, diagnostics->items)
    fail_msg("line %u: %s", range_start(diagnostic->range).line, diagnostic->message);
  // The interpreter takes the library's postconditions on trust, and checks the user's.
  FOR_EACH(Function, function, program->functions)
    function->is_library = false;
  unsigned passed = 0;
  FOR_EACH(const Function, function, program->functions) {
    if (!g_str_has_prefix(function->name, "case_"))
      continue;
    Arena *batch = arena_new();
    const Run *run = run_function(batch, program, inputs_new(batch, function),
                                  &(RunOptions){.passes_annotations = true});
    const Breach *breach = first_breach(run);
    if (run->status == RUN_RETURNED && !breach)
      passed++;
    else
      print_error("%s\n  in %s\n", breach ? goal_text(batch, &breach->goal) : run->reason,
                  range_text(batch, function->extent));
    arena_free(batch);
  }
  assert_int_equal(passed, cases->count);
  arena_free(arena);
  g_free(path);
  g_string_free(cases->text, TRUE);
  g_rand_free(cases->random);
}

// Frees the copy, having moved it into `a`.
#define DEFINE_TAKE                                                                                \
  static int take(char *a, char *copy) {                                                           \
    strcpy(a, copy);                                                                               \
    free(copy);                                                                                    \
    return 0;                                                                                      \
  }
DEFINE_TAKE

static void strings(G_GNUC_UNUSED void **state) {
  Cases cases =
      cases_new("#include <stdlib.h>\n#include <string.h>\n" PLAYED EXPANDED(DEFINE_TAKE) "\n");
  for (unsigned round = 0; round < ROUNDS; round++) {
    draw_inputs(&cases, round % 2 ? "aab" : "aaab\xE9");
    SAME(strlen(a));
    SAME(strnlen(a, n));
    SAME(SIGN(memcmp(a, b, n)));
    SAME(SIGN(strcmp(a, b)));
    SAME(SIGN(strncmp(a, b, n)));
    SAME(PLACE(memchr(a, c, n)));
    SAME(PLACE(strchr(a, c)));
    SAME(PLACE(strrchr(a, c)));
    SAME(PLACE(strpbrk(a, b)));
    SAME(PLACE(strstr(a, b + strlen(b) / 2)));
    SAME(strspn(a, b));
    SAME(strcspn(a, b));
    SAME(strcpy(a, b) - a);
    SAME(strncpy(a, b, n) - a);
    SAME(strcat(a, b) - a);
    SAME(strncat(a, b, n) - a);
    SAME(take(a, strdup(b)));
    SAME(take(a, strndup(b, n)));
  }
  run_cases(&cases);
}

static void characters(G_GNUC_UNUSED void **state) {
  static const struct {
    const char *name;
    int (*real)(int);
  } functions[] = {{"isalnum", isalnum}, {"isalpha", isalpha},   {"isblank", isblank},
                   {"iscntrl", iscntrl}, {"isdigit", isdigit},   {"isgraph", isgraph},
                   {"islower", islower}, {"isprint", isprint},   {"ispunct", ispunct},
                   {"isspace", isspace}, {"isxdigit", isxdigit}, {"isupper", isupper},
                   {"tolower", tolower}, {"toupper", toupper}};
  Cases cases = cases_new("#include <ctype.h>\n");
  for (unsigned i = 0; i < G_N_ELEMENTS(functions); i++) {
    bool is_test = functions[i].name[0] == 'i';
    g_string_append_printf(cases.text, "void case_%u(void) { int real[] = {", cases.count++);
    for (int c = EOF; c <= UCHAR_MAX; c++)
      g_string_append_printf(cases.text, "%d,",
                             is_test ? !!functions[i].real(c) : functions[i].real(c));
    g_string_append_printf(cases.text,
                           "}; for (int c = -1; c < 256; c++) assert(%s%s(c) == real[c + 1]); }\n",
                           is_test ? "!!" : "", functions[i].name);
  }
  run_cases(&cases);
}

static void integers(G_GNUC_UNUSED void **state) {
  Cases cases =
      cases_new("#include <arpa/inet.h>\n#include <math.h>\n#include <stdlib.h>\n" PLAYED);
  for (unsigned round = 0; round < ROUNDS / 2; round++) {
    draw_inputs(&cases, " -+0129977x");
    SAME(atoi(a));
    SAME(atol(a));
    SAME(atoll(a));
    SAME(abs((int)bits | 1));
    SAME(labs((long)bits | 1));
    SAME(llabs((long long)bits | 1));
    SAME(__builtin_popcount(bits));
    SAME(__builtin_popcountl(bits));
    SAME(__builtin_popcountll(bits));
    SAME(__builtin_parity(bits));
    SAME(__builtin_parityl(bits));
    SAME(__builtin_parityll(bits));
    SAME((unsigned)bits ? __builtin_clz(bits) : 0);
    SAME((unsigned long)bits ? __builtin_clzl(bits) : 0);
    SAME(bits ? __builtin_clzll(bits) : 0);
    SAME((unsigned)bits ? __builtin_ctz(bits) : 0);
    SAME((unsigned long)bits ? __builtin_ctzl(bits) : 0);
    SAME(bits ? __builtin_ctzll(bits) : 0);
    SAME(__builtin_ffs(bits));
    SAME(__builtin_ffsl(bits));
    SAME(__builtin_ffsll(bits));
    SAME(htons(bits));
    SAME(ntohs(bits));
    SAME(htonl(bits));
    SAME(ntohl(bits));
    SAME(lround((short)bits / 4.0));
    SAME(lroundf((short)bits / 4.0F));
    SAME(__builtin_bswap16(bits));
    SAME(__builtin_bswap32(bits));
    SAME(__builtin_bswap64(bits));
  }
  run_cases(&cases);
}

static void mathematics(G_GNUC_UNUSED void **state) {
#define UNARY(name)                                                                                \
  { #name, name, name##f, NULL, NULL }
#define BINARY(name)                                                                               \
  { #name, NULL, NULL, name, name##f }
  static const struct {
    const char *name;
    double (*unary)(double);
    float (*unary_float)(float);
    double (*binary)(double, double);
    float (*binary_float)(float, float);
  } functions[] = {UNARY(trunc),  UNARY(round), BINARY(fmin), BINARY(fmax), UNARY(sin),
                   UNARY(cos),    UNARY(tan),   UNARY(asin),  UNARY(acos),  UNARY(atan),
                   UNARY(exp),    UNARY(log),   UNARY(log2),  UNARY(log10), BINARY(pow),
                   BINARY(atan2), BINARY(fmod), BINARY(hypot)};
  enum { MODELLED = 4 };
  Cases cases = cases_new("#include \"math.c\"\n" PLAYED);
  for (unsigned i = 0; i < 2 * G_N_ELEMENTS(functions); i++) {
    __auto_type function = &functions[i / 2];
    const char *type = i % 2 ? "float" : "double", *suffix = i % 2 ? "f" : "";
    if (i / 2 >= MODELLED)
      g_string_append_printf(cases.text, "%s %s%s(%s x%s%s%s) { return played_real; }\n", type,
                             function->name, suffix, type, function->binary ? ", " : "",
                             function->binary ? type : "", function->binary ? " y" : "");
    g_autofree char *call =
        g_strdup_printf("%s%s(x%s)", function->name, suffix, function->binary ? ", y" : "");
    for (unsigned round = 0; round < ROUNDS; round++) {
      double x = cases.x = round < G_N_ELEMENTS(edges) ? edges[round] : draw_double(&cases);
      double y = cases.y = draw_double(&cases);
      double real = i % 2 == 0 ? function->binary ? function->binary(x, y) : function->unary(x)
                    : function->binary ? function->binary_float((float)x, (float)y)
                                       : function->unary_float((float)x);
      write_case(&cases, call, 0, real, NULL);
    }
  }
  run_cases(&cases);
}

// In the written cases a stream is the string that is left to read.
static const char streams[] =
    "#define __VERIFIER_nondet_int next_byte\n"
    "#include \"stdio.c\"\n" PLAYED "char *unread;\n"
    "int next_byte(void) { return *unread ? (unsigned char)*unread++ : -1; }\n"
    "#define READING(text) (unread = text)\n"
    "#define WRITING a\n"
    "int fclose(void *stream) { return played; }\n"
    "int fflush(void *stream) { return played; }\n"
    "int fputc(int c, void *stream) { return played; }\n"
    "int putc(int c, void *stream) { return played; }\n"
    "int fputs(const char *s, void *stream) { return played; }\n"
    "size_t fwrite(const void *from, size_t size, size_t count, void *stream) { return played; }\n"
    "#define snprintf(s, n, format, text) snprintf(s, n, format)\n"
    "int (snprintf)(char *s, size_t n, const char *format, ...) {\n"
    "  for (size_t i = 0; i < n; i++) s[i] = played_text[i];\n"
    "  return played;\n"
    "}\n";

static FILE *holding(FILE **stream, const char *text) {
  if (*stream)
    fclose(*stream);
  *stream = tmpfile();
  fputs(text, *stream);
  rewind(*stream);
  return *stream;
}

static void input_and_output(G_GNUC_UNUSED void **state) {
  FILE *stream = NULL;
#define READING(text) holding(&stream, text)
#define WRITING holding(&stream, "")
  Cases cases = cases_new(streams);
  for (unsigned round = 0; round < ROUNDS / 2; round++) {
    draw_inputs(&cases, "ab\n\xFF");
    SAME(fgetc(READING(b)));
    SAME(getc(READING(b)));
    SAME(fgets(a, (int)n + 2, READING(b)) == a);
    SAME(fread(a, 1 + n % 2, n, READING(b)));
    SAME(fputc(c - 256, WRITING));
    SAME(putc(c, WRITING));
    SAME(fputs(b, WRITING));
    SAME(fwrite(b, 2, n, WRITING));
    SAME(fflush(WRITING));
    SAME(snprintf(a, n, "<%s>", b));
  }
  fclose(stream);
  run_cases(&cases);
}

#define PLAYS_SCAN(type, name, ...)                                                                \
#type " " #name "(const char *s, char **end" #__VA_ARGS__ ") {"                                  \
        "*end = (char *)s + played; return 0; }\n"
// How far the function reads.
#define SCANNED(function, ...) (function(a, &end, ##__VA_ARGS__) * 0 == 0 ? end - a : -1)

static void number_scanners(G_GNUC_UNUSED void **state) {
  char *end = NULL;
  Cases cases = cases_new(
      "#include \"stdlib.c\"\n" PLAYED "char *end;\n"
      "#define SCANNED(function, ...) (function(a, &end, ##__VA_ARGS__), end - a)\n" PLAYS_SCAN(
          long, strtol, , int base) PLAYS_SCAN(unsigned long, strtoul, , int base)
          PLAYS_SCAN(long long, strtoll, , int base)
              PLAYS_SCAN(unsigned long long, strtoull, , int base) PLAYS_SCAN(double, strtod, ));
  for (unsigned round = 0; round < ROUNDS / 2; round++) {
    draw_inputs(&cases, " -00x19f.");
    SAME(SCANNED(strtol, 0));
    SAME(SCANNED(strtoul, 10));
    SAME(SCANNED(strtoll, 16));
    SAME(SCANNED(strtoull, 2));
    SAME(SCANNED(strtod));
  }
  run_cases(&cases);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(strings),          cmocka_unit_test(characters),
      cmocka_unit_test(integers),         cmocka_unit_test(mathematics),
      cmocka_unit_test(input_and_output), cmocka_unit_test(number_scanners),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
