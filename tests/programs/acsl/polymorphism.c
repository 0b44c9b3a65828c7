// Polymorphic types, functions, predicates, axioms and lemmas, each used at several types.
// expect: size_of_two proved
// expect: size_of_flags proved
// expect: size_is_three bug
// expect: nested_stacks proved
// expect: chooses proved
// expect: chooses_wrongly bug
// expect: put_is_found proved
// expect: stored proved
// expect: stored_elsewhere not-proved
// expect: on_top proved
// expect: of_floats unsupported
/*@ type stack<T> = Empty | Push(T, stack<T>);
    logic integer size<T>(stack<T> s) = \match s { case Empty: 0 case Push(_, rest): 1 + size(rest) };
    logic T choose<T>(boolean c, T a, T b) = c ? a : b;
    inductive holds<T>(stack<T> s, T x) {
      case top<T>: \forall stack<T> s, T x; holds(Push(x, s), x);
      case below<T>: \forall stack<T> s, T x, y; holds(s, x) ==> holds(Push(y, s), x);
    }
    axiomatic Maps {
      type map<K, V>;
      logic V get<K, V>(map<K, V> m, K key);
      logic map<K, V> put<K, V>(map<K, V> m, K key, V value);
      axiom get_put<K, V>: \forall map<K, V> m, K key, V value; get(put(m, key, value), key) == value;
    }
    lemma size_of_two: size(Push(1, Push(2, Empty))) == 2;
    lemma size_of_flags: \forall stack<boolean> s; size(Push(\true, s)) == size(s) + 1;
    lemma nested_stacks: \forall stack<stack<real>> s; Push(Empty, s) != Empty;
    lemma put_is_found<T>: \forall map<integer, T> m, T x; get(put(m, 3, x), 3) == x;
    lemma stored: \forall map<int *, real> m, int *p; get(put(m, p, 0.5), p) == 0.5;
    lemma on_top: \forall stack<int> s, int x; holds(Push((int)1, Push(x, s)), x);
*/

//@ ensures \result == choose(c != 0, a, b);
int chooses(int c, int a, int b) { return c ? a : b; }

//@ ensures \result == choose(c != 0, a, b);
int chooses_wrongly(int c, int a, int b) { return c ? b : a; }

//@ ensures \result == choose(\true, x, x);
double of_floats(double x) { return x; }

/*@ lemma size_is_three: size(Push(1, Push(2, Empty))) == 3;
    lemma stored_elsewhere: \forall map<integer, integer> m; get(put(m, 1, 5), 2) == 5; */
// flags: --timeout 0.2
