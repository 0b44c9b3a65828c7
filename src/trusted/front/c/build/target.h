// The machine that a file is built for: its headers, and where its ABI is not what clang assumes.
#pragma once

#include "front/c/build/compiler.h"
#include "front/c/build/flags.h"

typedef struct {
  GPtrArray *defaults, *headers; // for clang, before the user's flags and after them
  const char *prelude;
  bool is_cross;
} TargetSetup;

TargetSetup target_setup(Arena *arena, const Compiler *compiler, const Flags *flags,
                         const char *share_directory);

// Defines a macro of 0 or 1 for each member of FloatHardware. A target is taken to fuse unless it
// is known not to.
#define FLOAT_HARDWARE_MACROS                                                                      \
  "#if ((__i386__ || __x86_64__) && !__SSE2__) || __m68k__\n"                                      \
  "#define __PROVISO_WIDE 1\n#else\n#define __PROVISO_WIDE 0\n#endif\n"                            \
  "#if __i386__\n"                                                                                 \
  "#define __PROVISO_WIDE_IN_GCC 1\n#else\n#define __PROVISO_WIDE_IN_GCC 0\n#endif\n"              \
  "#if ((__i386__ || __x86_64__) && !__FMA__ && !__FMA4__ && !__AVX512F__) || "                    \
  "(__arm__ && (__SOFTFP__ || !__ARM_FEATURE_FMA)) || (__riscv && !__riscv_flen) || "              \
  "__MSP430__ || __AVR__ || __wasm__ || _SOFT_FLOAT || __mips_soft_float\n"                        \
  "#define __PROVISO_FUSES 0\n#else\n#define __PROVISO_FUSES 1\n#endif\n"

// Stands in front of <stdint.h>, for the fast types that the prelude may ask for.
extern const char target_stdint_header[];
