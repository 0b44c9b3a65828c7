// flags: --timeout 0.5
// expect: roots proved
// expect: growth proved
// expect: inverse proved
// expect: circle proved
// expect: squares proved
// expect: half_turn proved
// expect: negative_root not-proved
// expect: negative_logarithm not-proved
// expect: anything not-proved
/*@ lemma roots: \forall real x; x > 4 ==> \sqrt(x) > 2;
    lemma growth: \forall real x; \exp(x + 1) > \exp(x) > 0;
    lemma inverse: \forall real x; \log(\exp(x)) == x;
    lemma circle: \forall real x; \sin(x) + \cos(x) <= 2;
    lemma squares: \forall real x; \pow(x, 2) == x * x;
    lemma half_turn: \cos(\pi) < 0 && 3 < \pi < 4 && \e > 2;
    lemma negative_root: \forall real x; \sqrt(x) >= 0;
    lemma negative_logarithm: \forall real x; \exp(\log(x)) == x;
    lemma anything: \exp(1) + \log(2) + \pow(2, 3) + \tan(1) + \asin(1) + \acos(0) + \atan2(1, 1) < 0;
*/
