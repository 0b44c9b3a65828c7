//@ logic integer triangle(integer n) = n <= 0 ? 0 : triangle(n - 1) + n;

#ifdef HELP
//@ lemma closed_form: \forall integer n; n >= 0 ==> 2 * triangle(n) == n * (n + 1);
#endif

/*@ requires 0 <= n <= 60000;
    ensures \result == triangle(n);
*/
int add_up(int n) {
  int sum = 0;
  //@ loop invariant 0 <= i <= n && sum == triangle(i);
  for (int i = 0; i < n; i++)
    sum += i + 1;
  return sum;
}
