// The C library's contracts and models against the real library, on seeded inputs.
//
// Each case is computed here and also written out as a C function that asserts the same outcome.
// The interpreter runs it, and checks the contract of each call on the way. A function with no
// model, or one that reads input, gets a body that plays back what the real one did.
#include "front/front.h"
#include "run/interpreter.h"
#include "run/random_inputs.h"

#include <arpa/inet.h>
#include <ctype.h>
#include <glib/gstdio.h>
#include <inttypes.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <wchar.h>

#include <cmocka.h>

enum { SEED = 7, ROUNDS = 24, ROOM = 32, LONGEST = 8 };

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
  const char *played; // the names of the models that are not run, each between spaces
} Cases;

static const char opening[] =
    "#define _GNU_SOURCE\n"
    "#include <assert.h>\n#include <arpa/inet.h>\n#include <ctype.h>\n#include <inttypes.h>\n"
    "#include <math.h>\n#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n"
    "#include <time.h>\n#include <unistd.h>\n#include <wchar.h>\n"
    "long long played; double played_real; char *played_text, *played_to;\n"
    "void play_back(void) {\n"
    "  for (int i = 0; played_to && i < 32; i++)\n"
    "    if (played_to[i] != played_text[i]) played_to[i] = played_text[i];\n"
    "}\n"
    "long long play_integer(void) { play_back(); return played; }\n"
    "void *play_pointer(void) { play_back(); return played < 0 ? NULL : played_to + played; }\n"
    "double play_double(void) { return played_real; }\n"
    "float play_float(void) { return played_real; }\n";

static Cases cases_new(const char *more) {
  GString *text = g_string_new(opening);
  g_string_append(text, DEFINITION(SIGN, (x)) DEFINITION(PLACE, (found)));
  g_string_append(text, DEFINITION(SAME_FLOAT, (x, y)));
  g_string_append_printf(text, "enum { ROOM = %d, LONGEST = %d };\n", ROOM, LONGEST);
  return (Cases){
      .text = g_string_append(text, more), .random = g_rand_new_with_seed(SEED), .played = ""};
}

static int draw(Cases *cases, int count) {
  return g_rand_int_range(cases->random, 0, count);
}

static void draw_string(Cases *cases, char *text, const char *alphabet) {
  for (unsigned i = 0; i < ROOM; i++)
    text[i] = alphabet[draw(cases, (int)strlen(alphabet))];
  text[draw(cases, LONGEST - 1)] = '\0';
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
  cases->n = (size_t)draw(cases, LONGEST);
  cases->bits = (unsigned long long)g_rand_int(cases->random) << 32 | g_rand_int(cases->random);
  cases->bits = cases->bits << draw(cases, 64) >> draw(cases, 64);
  cases->x = draw_double(cases);
  cases->y = draw_double(cases);
}

static void write_bytes(Cases *cases, const char *name, const char *bytes) {
  g_string_append_printf(cases->text, "_Alignas(int) char %s[%d] = \"", name, ROOM);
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
    write_double(cases, "double x", cases->x);
    g_string_append_printf(
        cases->text,
        "int c = %d; size_t n = %zu; unsigned long long bits = %lluU; "
        "played = %lluU; played_text = after; played_to = a; assert((long long)(%s) == played); "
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

// `call` may name a, b, c, n, bits and x.
#define SAME(call)                                                                                 \
  do {                                                                                             \
    _Alignas(wchar_t) char a[ROOM];                                                                \
    memcpy(a, cases.a, ROOM);                                                                      \
    G_GNUC_UNUSED const char *b = cases.b;                                                         \
    G_GNUC_UNUSED int c = cases.c;                                                                 \
    G_GNUC_UNUSED size_t n = cases.n;                                                              \
    G_GNUC_UNUSED unsigned long long bits = cases.bits;                                            \
    G_GNUC_UNUSED double x = cases.x;                                                              \
    long long result = (long long)(call);                                                          \
    write_case(&cases, #call, result, 0, a);                                                       \
  } while (0)

static const Breach *first_breach(const Run *run) {
  if (list_length(run->failed_checks))
    return run->failed_checks->pdata[0];
  if (run->status == RUN_BROKEN)
    return &run->breach;
  return list_length(run->undecided) ? run->undecided->pdata[0] : NULL;
}

static const Stmt *playback_for(const Program *program, const Type *result) {
  const char *name = result->kind == TYPE_POINTER ? "play_pointer"
                     : result->kind != TYPE_FLOAT ? "play_integer"
                     : result->bits == 32         ? "play_float"
                                                  : "play_double";
  return program_find_function(program, name)->body;
}

static const Program *load_cases(Arena *arena, Cases *cases) {
  g_autofree char *path = NULL;
  g_close(g_file_open_tmp("library-XXXXXX.c", &path, NULL), NULL);
  assert_true(g_file_set_contents(path, cases->text->str, -1, NULL));
  Diagnostics *diagnostics = diagnostics_new(arena);
  FrontOptions options = {.paths = (char *[]){path, NULL}, .share_directory = "share"};
  const Program *program = front_load(arena, &options, diagnostics);
  g_remove(path);
  FOR_EACH(const Diagnostic, diagnostic, diagnostics->items)
    fail_msg("line %u: %s", range_start(diagnostic->range).line, diagnostic->message);
  FOR_EACH(Function, function, program->functions) {
    if (function->is_library && function->contract && function->result &&
        (!function->body || strstr(cases->played, arena_printf(arena, " %s ", function->name))))
      function->body = playback_for(program, function->result->type);
    // The interpreter takes the library's postconditions on trust, and checks the user's.
    function->is_library = false;
  }
  g_string_free(cases->text, TRUE);
  g_rand_free(cases->random);
  return program;
}

static RunStatus run_case(const Program *program, const Function *function, uint32_t seed) {
  Arena *arena = arena_new();
  Inputs *inputs = inputs_new(arena, function);
  Supplier *supplier =
      seed ? random_supplier(arena, hints_new(arena, function, NULL), inputs, seed, seed % 9)
           : NULL;
  const Run *run = run_function(arena, program, inputs,
                                &(RunOptions){.passes_annotations = true, .supplier = supplier});
  const Breach *breach = first_breach(run);
  RunStatus status = breach ? RUN_BROKEN : run->status;
  if (status != RUN_RETURNED && !(seed && status == RUN_EXCLUDED))
    print_error("%s\n  in %s\n", breach ? goal_text(arena, &breach->goal) : run->reason,
                range_text(arena, function->extent));
  arena_free(arena);
  return status;
}

static void run_cases(Cases *cases) {
  Arena *arena = arena_new();
  const Program *program = load_cases(arena, cases);
  unsigned passed = 0;
  FOR_EACH(const Function, function, program->functions)
    passed +=
        g_str_has_prefix(function->name, "case_") && run_case(program, function, 0) == RUN_RETURNED;
  assert_int_equal(passed, cases->count);
  arena_free(arena);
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
  Cases cases = cases_new(EXPANDED(DEFINE_TAKE) "\n");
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

// Cuts `a` twice, and gives where the second token starts.
#define DEFINE_CUTTERS                                                                             \
  static long cut_twice(char *a, const char *b) {                                                  \
    char *rest;                                                                                    \
    strtok_r(a, b, &rest);                                                                         \
    char *token = strtok_r(NULL, b, &rest);                                                        \
    return PLACE(token);                                                                           \
  }                                                                                                \
  static long cut_twice_unaided(char *a, const char *b) {                                          \
    strtok(a, b);                                                                                  \
    char *token = strtok(NULL, b);                                                                 \
    return PLACE(token);                                                                           \
  }                                                                                                \
  static long separate_twice(char *a, const char *b) {                                             \
    char *rest = a;                                                                                \
    strsep(&rest, b);                                                                              \
    char *token = strsep(&rest, b);                                                                \
    return PLACE(token);                                                                           \
  }                                                                                                \
  static long widened(const char *a, const char *b, wchar_t c, size_t n) {                         \
    wchar_t one[16], other[8];                                                                     \
    for (int i = 0; i < 8; i++) {                                                                  \
      one[i] = a[i] * 300;                                                                         \
      other[i] = b[i] * 300;                                                                       \
    }                                                                                              \
    long sum = SIGN(wcscmp(one, other)) + 3 * SIGN(wmemcmp(one, other, n));                        \
    sum = sum * 2 + !wmemchr(one, c * 300, n);                                                     \
    return sum * 100 + (long)wcslen(wcsncat(one, other, n));                                       \
  }
DEFINE_CUTTERS

static void more_strings(G_GNUC_UNUSED void **state) {
  Cases cases = cases_new(EXPANDED(DEFINE_CUTTERS) "\n");
  for (unsigned round = 0; round < ROUNDS; round++) {
    draw_inputs(&cases, round % 2 ? "aAb" : "ab,\xE9");
    SAME(SIGN(strcasecmp(a, b)));
    SAME(SIGN(strncasecmp(a, b, n)));
    SAME(SIGN(strcoll(a, b)));
    SAME(PLACE(strcasestr(a, b + strlen(b) / 2)));
    SAME(PLACE(strchrnul(a, c)));
    SAME(PLACE(memrchr(a, c, n)));
    SAME(PLACE(memmem(a, n, b, n / 3)));
    SAME(PLACE(memccpy(a, b, c, n)));
    SAME(PLACE(stpcpy(a, b)));
    SAME(PLACE(stpncpy(a, b, n)));
    SAME(strxfrm(a, b, LONGEST));
    SAME(cut_twice(a, b + strlen(b) / 2));
    SAME(cut_twice_unaided(a, b + strlen(b) / 2));
    SAME(separate_twice(a, b + strlen(b) / 2));
    SAME(widened(a, b, c, n));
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
  Cases cases = cases_new("");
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
  Cases cases = cases_new("");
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
    SAME(div((int)bits, (int)n + 1).rem);
    SAME(lldiv((long long)bits, -2 - (int)n).quot);
    SAME(lrint((short)bits / 4.0));
    SAME(llroundf((short)bits / 4.0F));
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
  } functions[] = {
      UNARY(trunc),  UNARY(round),     BINARY(fmin),      BINARY(fmax), UNARY(sin),
      UNARY(cos),    UNARY(tan),       UNARY(asin),       UNARY(acos),  UNARY(atan),
      UNARY(exp),    UNARY(log),       UNARY(log2),       UNARY(log10), BINARY(pow),
      BINARY(atan2), BINARY(fmod),     BINARY(hypot),     BINARY(fdim), BINARY(copysign),
      UNARY(rint),   UNARY(nearbyint), BINARY(remainder), UNARY(logb),  BINARY(nextafter),
      UNARY(sinh),   UNARY(cosh),      UNARY(tanh),       UNARY(asinh), UNARY(acosh),
      UNARY(atanh),  UNARY(exp2),      UNARY(expm1),      UNARY(log1p), UNARY(cbrt),
      UNARY(erf),    UNARY(erfc),      UNARY(tgamma)};
  Cases cases = cases_new("");
  for (unsigned i = 0; i < 2 * G_N_ELEMENTS(functions); i++) {
    __auto_type function = &functions[i / 2];
    g_autofree char *call = g_strdup_printf("%s%s(x%s)", function->name, i % 2 ? "f" : "",
                                            function->binary ? ", y" : "");
    for (unsigned round = 0; round < ROUNDS; round++) {
      double x = cases.x = round < G_N_ELEMENTS(edges) ? edges[round] : draw_double(&cases);
      double y = cases.y = draw_double(&cases);
      double real = i % 2 == 0 ? function->binary ? function->binary(x, y) : function->unary(x)
                    : function->binary ? function->binary_float((float)x, (float)y)
                                       : function->unary_float((float)x);
      write_case(&cases, call, 0, real, NULL);
    }
  }
  for (unsigned round = 0; round < ROUNDS; round++) {
    int exponent = 0;
    double whole = 0, x = cases.x = draw_double(&cases);
    double fraction = frexp(x, &exponent);
    write_case(&cases, "0; int e; r = frexp(x, &e); r += isfinite(x) ? e : 0", 0,
               fraction + (isfinite(x) ? exponent : 0), NULL);
    fraction = modf(x, &whole);
    write_case(&cases, "modf(x, &y); r -= y", 0, fraction - whole, NULL);
    write_case(&cases, "ldexp(x, -3)", 0, ldexp(x, -3), NULL);
  }
  run_cases(&cases);
}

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
  Cases cases = cases_new("#define READING(text) stdin\n#define WRITING stdout\n");
  cases.played = " fgetc getc fgets fread fscanf read write ";
  for (unsigned round = 0; round < ROUNDS / 2; round++) {
    draw_inputs(&cases, "ab1 \n\xFF");
    SAME(fgetc(READING(b)));
    SAME(getc(READING(b)));
    SAME(PLACE(fgets(a, (int)n + 1, READING(b))));
    SAME(fread(a, 1 + n % 2, n, READING(b)));
    SAME(fscanf(READING(b), "%3s %c", a, a + 8));
    SAME(fscanf(READING(b), "%2[ab]%hhd", a, (signed char *)a + 8));
    SAME(fputc(c - 256, WRITING));
    SAME(putc(c, WRITING));
    SAME(fputs(b, WRITING));
    SAME(fwrite(b, 2, n, WRITING));
    SAME(fflush(WRITING));
    SAME(read(-1, a, n));
    SAME(write(-1, b, n));
  }
  fclose(stream);
  run_cases(&cases);
}

#pragma GCC diagnostic ignored "-Wformat"
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wformat-overflow"
#pragma GCC diagnostic ignored "-Wformat-truncation"
#endif

static void formats(G_GNUC_UNUSED void **state) {
  Cases cases = cases_new("");
  for (unsigned round = 0; round < ROUNDS; round++) {
    draw_inputs(&cases, "ab");
    cases.bits = round < 2 ? round : cases.bits;
    SAME(sprintf(a, "%d|%+3hhd|%u", (int)bits, (int)bits, (unsigned)bits));
    SAME(sprintf(a, "%lld", (long long)bits));
    SAME(sprintf(a, "%#llo", bits));
    SAME(sprintf(a, "%#08hx|%-#6.3hhX|%#.0o", (int)bits, (int)bits, (unsigned)n));
    SAME(sprintf(a, "% 0*d|%.*d%%", (int)n - 3, (short)bits, (int)n - 2, (int)n % 3 - 1));
    SAME(sprintf(a, "%5s|%-3.2s|%*c|%.*s", b, b, (int)n - 4, c, (int)n - 1, b));
    SAME(snprintf(a, n, "<%s>%zx", b, (size_t)bits));
    cases.x = round % 3 ? draw_double(&cases) : pow(10, round / 3.0) - 0.05 * draw(&cases, 12);
    SAME(snprintf(a, ROOM, "%.1f", x));
    SAME(snprintf(a, ROOM, "%+#.0f", x));
    SAME(snprintf(a, ROOM, "%12f", x));
    SAME(snprintf(a, n, "%.3e", x));
    SAME(snprintf(a, ROOM, "%.*g", (int)n, x));
    SAME(snprintf(a, ROOM, "%a", x));
  }
  run_cases(&cases);
}

#define INT(k) ((int *)(void *)a + 4 + (k))

static void number_scanners(G_GNUC_UNUSED void **state) {
  char *end = NULL;
  Cases cases = cases_new("char *end;\n" DEFINITION(INT, (k)));
  for (unsigned round = 0; round < ROUNDS; round++) {
    draw_inputs(&cases, round % 2 ? " -0019f." : "0x1f");
    SAME(strtol(a, NULL, 0));
    SAME(strtoul(a, NULL, 10));
    SAME((strtoll(a, &end, 16), end - a));
    SAME((strtoumax(a, &end, 2), end - a));
    draw_inputs(&cases, " ,-0179ab");
    SAME(sscanf(b, "%d%n", INT(0), INT(1)));
    SAME(sscanf(b, "%2x,%o", INT(0), INT(1)));
    SAME(sscanf(b, "%i %3s", INT(0), a));
    SAME(sscanf(b, "%[^,],%c", a, a + LONGEST));
    SAME(sscanf(b, "%*[0-9] %2[]a-]%n", a, INT(0)));
  }
  draw_inputs(&cases, "1");
  SAME(strtol("-9223372036854775809", NULL, 10));
  SAME(strtoull("-18446744073709551615", NULL, 10));
  SAME(strtoull("0x10000000000000000", NULL, 0));
  run_cases(&cases);
}

// Whatever a model takes for its inputs, it keeps to its contract.
static void inputs(G_GNUC_UNUSED void **state) {
  enum { SEEDS = 60 };
  static const char *const calls[] = {
      "fgets(a, 5, stdin)",
      "fread(a, 2, 3, stdin)",
      "scanf(\"%3s %c\", a, a + 4)",
      "scanf(\"%2d,%4[^,]\", ends, a)",
      "read(0, a, 6)",
      "write(1, \"abc\", 3)",
      "pipe(ends)",
      "dup2(1, 4)",
      "readlink(\"a\", a, 4)",
      "recv(0, a, 5, 0)",
      "getentropy(a, 3)",
      "clock_gettime(CLOCK_REALTIME, &now)",
      "time(&now.tv_sec)",
      "freopen(\"a\", \"r\", stdin)",
      "FILE *f = fopen(\"a\", \"r\"); if (f) fclose(f)",
      "char *line = 0; size_t room; getline(&line, &room, stdin); getline(&line, &room, stdin)",
      "strlcpy(a, \"abcdefghi\", 8); a[2] = 0; strlcat(a, \"xyz\", 5)"};
  Cases cases = cases_new("size_t strlcpy(char *, const char *, size_t);\n"
                          "size_t strlcat(char *, const char *, size_t);\n");
  for (unsigned i = 0; i < G_N_ELEMENTS(calls); i++)
    g_string_append_printf(
        cases.text,
        "void case_%u(void) { char a[8] = \"\"; int ends[2] = {0}; struct timespec now; %s; }\n", i,
        calls[i]);
  Arena *arena = arena_new();
  const Program *program = load_cases(arena, &cases);
  for (unsigned i = 0; i < G_N_ELEMENTS(calls); i++) {
    const Function *function = program_find_function(program, arena_printf(arena, "case_%u", i));
    unsigned returned = 0;
    for (uint32_t seed = 1; seed <= SEEDS; seed++) {
      RunStatus status = run_case(program, function, seed);
      assert_int_not_equal(status, RUN_BROKEN);
      returned += status == RUN_RETURNED;
    }
    assert_in_range(returned, SEEDS / 3, SEEDS);
  }
  arena_free(arena);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(strings),          cmocka_unit_test(more_strings),
      cmocka_unit_test(characters),       cmocka_unit_test(integers),
      cmocka_unit_test(mathematics),      cmocka_unit_test(formats),
      cmocka_unit_test(input_and_output), cmocka_unit_test(number_scanners),
      cmocka_unit_test(inputs),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
