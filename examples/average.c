struct tally { unsigned sum, count; };

void average(const struct tally *t, unsigned *result) {
  if (t->sum > 0 || t->count > 0)
    *result = t->sum / t->count;
}
