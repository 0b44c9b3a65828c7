// Code that lacks a precondition on its pointers fails in many places for want of it. That is one
// message, and must hide no other fault. So the function is verified again as if it were written.
#pragma once

#include "diagnose/diagnose.h"

// `failures` has one Failure for each goal of the proof, in its order. If a bug among them comes of
// a pointer that the precondition leaves open, it gets the "preconditions" that the function takes
// for granted, and their "fix" if they complete the proof. The goals that they mend follow it, and
// those that still have a bug show that one. It gives up after `seconds` of processor time.
void diagnose_presumptions(Arena *arena, const Prover *prover, const Proof *proof,
                           Failure *failures, double seconds);
// Whether a quick look finds such a bug. Nothing is then worth inferring without the precondition.
bool presumption_is_broken(const Prover *prover, const Proof *proof);
