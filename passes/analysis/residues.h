// Tells whether terms are equal by algebra, by evaluating them exactly, modulo a prime, at one arbitrary point. A
// rational function that is not zero vanishes there with a chance of about its degree over 2^64 (Schwartz and Zippel).
// Any other function is a hash of its arguments, and so is a condition, which weighs both arms of a choice: what
// cancels for any weight does for 0 and 1.
#pragma once

#include "formula.h"

typedef uint64_t residue;

residue arbitrary_residue(int variable);
residue opposite_residue(residue x);
residue residue_of_constant(double value);
residue residue_of_operation(term_kind kind, residue a, residue b, residue c);
residue residue_of_term(const term *t, const residue *operands); // three of them

// [id], for terms of term_variables. Those have their arbitrary residues if `of_variables` is NULL.
const residue *residues_of(term_list order, const residue *of_variables);

// SplitMix64's finaliser. What is drawn from it is the same in every run.
static inline uint64_t mixed_bits(uint64_t x) {
  x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
  x = (x ^ x >> 27) * 0x94d049bb133111eb;
  return x ^ x >> 31;
}
