// A pointer stays in its array even if only an offset or a quantifier says where it lies.
// expect: past_by_offset not-proved
// expect: whole_by_offset proved
// expect: past_by_quantifier not-proved
// expect: inside_by_quantifier proved
struct rows { int first[2], second[2]; };

/*@ requires \valid(r) && \base_addr(p) == \base_addr(r) && \offset(p) == \offset(r);
    assigns \nothing; */
int third(struct rows *r, int *p) { return p[2]; }

int past_by_offset(void) { struct rows r = {0}; return third(&r, r.first); }
int whole_by_offset(void) { int cells[4] = {0}; return third((struct rows *)cells, cells); }

//@ requires \valid(r) && \valid(t) && \forall integer i; 0 <= i < 1 ==> t[i] == &r->first[0];
int past_by_quantifier(struct rows *r, int **t) { return t[0][2]; }
//@ requires \valid(r) && \valid(t) && \forall integer i; 0 <= i < 1 ==> t[i] == &r->first[0];
int inside_by_quantifier(struct rows *r, int **t) { return t[0][1]; }
