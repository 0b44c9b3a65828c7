#include "front/common/language.h"

#include <string.h>

bool language_named(const char *name, Language *language) {
  static const char *const names[] = {
      [LANGUAGE_C] = "c", [LANGUAGE_IMP] = "imp", [LANGUAGE_GCL] = "gcl", [LANGUAGE_PVL] = "pvl"};
  for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
    if (strcmp(name, names[i]) == 0) {
      *language = (Language)i;
      return true;
    }
  return false;
}

bool language_of_path(const char *path, Language *language) {
  const char *dot = strrchr(path, '.');
  if (!dot)
    return false;
  return language_named(strcmp(dot, ".h") == 0 || strcmp(dot, ".i") == 0 ? "c" : dot + 1, language);
}
