// A pointer in the initialiser of a global stays in the array that it comes from.
// expect: past_constant bug memory
// expect: past_table_entry bug memory
// expect: inside_constants proved
// expect: main bug memory
struct { int cells[2], after; } holder;
int *const first = holder.cells;
const struct { int *start; } table[2] = {{holder.cells}, {holder.cells + 1}};
int *moving = holder.cells;

void past_constant(void) { first[2] = 1; }
void past_table_entry(void) { table[1].start[1] = 1; }
void inside_constants(void) { first[1] = table[1].start[-1]; }
int main(void) { moving[2] = 1; }
