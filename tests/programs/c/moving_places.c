// What an operand touched is judged by where it was then, not by where its indexes lead afterwards.
// expect: own_index bug assert
// expect: other_cell proved
// expect: index_changed_later bug assert
// expect: index_changed_to_it proved

void own_index(void) {
  int cells[3] = {0, 1, 2};
  cells[0] = cells[cells[0]]++;
}

void other_cell(void) {
  int cells[3] = {0, 1, 2};
  cells[1] = cells[cells[0]]++;
}

int index_changed_later(void) {
  int cells[2] = {0, 1}, i = 0;
  return (cells[i]++, i++) + cells[0];
}

int index_changed_to_it(void) {
  int cells[2] = {0, 1}, i = 0;
  return (cells[i]++, i++) + cells[1];
}
