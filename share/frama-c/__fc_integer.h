// A part of Frama-C's C library that its users include by name. It declares only `bit_test`, which
// annotations have here without it.
