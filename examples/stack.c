struct stack {
  int items[4];
  int top;
};

void stack_init(struct stack *s) { s->top = 0; }

void stack_push(struct stack *s, int item) {
  if (s->top < 4)
    s->items[s->top++] = item;
}

int stack_pop(struct stack *s) { return s->top > 0 ? s->items[--s->top] : 0; }
