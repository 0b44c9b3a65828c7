// ACSL's UTF-8 symbols, margins of @, and comments inside an annotation.
// expect: larger proved
// expect: smaller bug ensures
/*@ requires a ≢ b; // so that one is larger
  @ ensures ∀ ℤ k; k ∈ {a, b} ⇒ \result ≥ k;
  @ ensures (\result ≡ a ⊻ \result ≡ b) ∧ ¬(∃ ℤ k; k ≡ \result ∧ k < a);
  @*/
int larger(int a, int b) { return a > b ? a : b; }

//@ ensures ∀ ℤ k; k ∈ {a, b} ⇒ \result ≥ k;
int smaller(int a, int b) { return a < b ? a : b; }
