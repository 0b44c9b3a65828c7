#pragma GCC system_header
int erase(const char *name) __attribute__((nonnull));
