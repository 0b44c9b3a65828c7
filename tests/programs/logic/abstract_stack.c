// An abstract type is known by its axioms alone.
// expect: push_pop proved
// expect: pop_push not-proved
/*@ axiomatic Stacks {
      type stack;
      logic stack push(stack s, integer v);
      logic stack pop(stack s);
      logic integer top(stack s);
      axiom pop_of_push: \forall stack s, integer v; pop(push(s, v)) == s;
      axiom top_of_push: \forall stack s, integer v; top(push(s, v)) == v;
    }
    lemma push_pop: \forall stack s; top(pop(push(push(s, 1), 2))) == 1;
    lemma pop_push: \forall stack s; push(pop(s), top(s)) == s;
*/
