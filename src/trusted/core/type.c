#include "core/type.h"

const Type *type_void(void) {
  static const Type type = {.kind = TYPE_VOID, .name = "void", .size = 1, .align = 1};
  return &type;
}

const Type *type_boolean(void) {
  static const Type type = {.kind = TYPE_BOOLEAN, .name = "boolean"};
  return &type;
}

const Type *type_integer(void) {
  static const Type type = {.kind = TYPE_INTEGER, .name = "integer"};
  return &type;
}

const Type *type_real(void) {
  static const Type type = {.kind = TYPE_REAL, .name = "real"};
  return &type;
}

const Type *type_byte(void) {
  static const Type type = {
      .kind = TYPE_INT, .name = "unsigned char", .size = 1, .align = 1, .bits = 8};
  return &type;
}

Type *type_new(Arena *arena, TypeKind kind, const char *name) {
  Type *type = ARENA_NEW(arena, Type);
  *type = (Type){.kind = kind, .name = arena_strdup(arena, name), .size = 1, .align = 1};
  return type;
}

Type *type_int(Arena *arena, const char *name, unsigned bits, bool is_signed) {
  Type *type = type_new(arena, TYPE_INT, name);
  type->bits = bits;
  type->is_signed = is_signed;
  type->size = type->align = (bits + 7) / 8;
  return type;
}

Type *type_pointer(Arena *arena, const Target *target, const Type *pointee) {
  Type *type = type_container(arena, TYPE_POINTER, pointee);
  type->size = type->align = target->pointer_size;
  return type;
}

Type *type_array(Arena *arena, const Type *element, int64_t length) {
  Type *type = type_container(arena, TYPE_ARRAY, element);
  type->length = length;
  type->size = length < 0 ? 0 : element->size * (uint64_t)length;
  type->align = element->align;
  return type;
}

Type *type_container(Arena *arena, TypeKind kind, const Type *element) {
  Type *type = type_new(arena, kind, NULL);
  type->element = element;
  return type;
}

static bool same_parameters(const Type *a, const Type *b) {
  if (list_length(a->parameters) != list_length(b->parameters))
    return false;
  for (unsigned i = 0; i < list_length(a->parameters); i++)
    if (!type_equal(a->parameters->pdata[i], b->parameters->pdata[i]))
      return false;
  return true;
}

bool type_equal(const Type *a, const Type *b) {
  if (a == b)
    return true;
  if (a->kind != b->kind)
    return false;
  switch (a->kind) {
  case TYPE_INT:
  case TYPE_FLOAT: return a->bits == b->bits && a->is_signed == b->is_signed;
  case TYPE_ARRAY: return a->length == b->length && type_equal(a->element, b->element);
  case TYPE_POINTER:
  case TYPE_MAP:
  case TYPE_LIST:
  case TYPE_SET: return type_equal(a->element, b->element);
  case TYPE_FUNCTION: return type_equal(a->element, b->element) && same_parameters(a, b);
  case TYPE_STRUCT:
  case TYPE_ABSTRACT: return false;
  case TYPE_OPAQUE: return g_strcmp0(a->name, b->name) == 0;
  default: return true;
  }
}

bool type_is_integral(const Type *type) {
  return type->kind == TYPE_INTEGER || type->kind == TYPE_INT;
}

bool type_is_aggregate(const Type *type) {
  return type->kind == TYPE_ARRAY || type->kind == TYPE_STRUCT;
}

void type_bounds(const Type *type, mpz_ptr least, mpz_ptr greatest) {
  mpz_ui_pow_ui(greatest, 2, type->bits - type->is_signed);
  mpz_mul_si(least, greatest, type->is_signed ? -1 : 0);
  mpz_sub_ui(greatest, greatest, 1);
}

void type_wrap(const Type *type, mpz_ptr value) {
  mpz_fdiv_r_2exp(value, value, type->bits);
  if (type->is_signed && mpz_tstbit(value, type->bits - 1))
    mpz_cdiv_r_2exp(value, value, type->bits);
}

static const char unaligned_member[] = "value";

const Field *unaligned_content(const Type *type) {
  return type->kind == TYPE_STRUCT && list_length(type->fields) == 1 &&
                 type_field(type, 0)->name == unaligned_member
             ? type_field(type, 0)
             : NULL;
}

Type *type_unaligned(Arena *arena, const Type *type, uint64_t align) {
  Type *wrapper = type_new(arena, TYPE_STRUCT, "struct <unaligned>");
  wrapper->size = type->size;
  wrapper->align = align;
  wrapper->fields = arena_list(arena);
  list_add(wrapper->fields,
           arena_copy(arena, &(Field){.name = unaligned_member, .type = type}, sizeof(Field)));
  return wrapper;
}

const Field *type_field(const Type *type, unsigned index) {
  return type->fields->pdata[index];
}

static const char *parameter_list(Arena *arena, const Type *function) {
  const char *text = NULL;
  FOR_EACH(const Type, parameter, function->parameters) {
    const char *spelling = type_declare(arena, parameter, "");
    text = text ? arena_printf(arena, "%s, %s", text, spelling) : spelling;
  }
  return text ? text : "void";
}

const char *type_declare(Arena *arena, const Type *type, const char *name) {
  const char *inner = name[0] == '*' ? arena_printf(arena, "(%s)", name) : name;
  const char *space = name[0] ? " " : "";
  switch (type->kind) {
  case TYPE_POINTER: return type_declare(arena, type->element, arena_printf(arena, "*%s", name));
  case TYPE_ARRAY:
    if (type->length >= 0)
      return type_declare(arena, type->element,
                          arena_printf(arena, "%s[%" G_GINT64_FORMAT "]", inner, type->length));
    G_GNUC_FALLTHROUGH;
  case TYPE_MAP: return type_declare(arena, type->element, arena_printf(arena, "%s[]", inner));
  case TYPE_FUNCTION:
    return type_declare(arena, type->element,
                        arena_printf(arena, "%s(%s)", inner, parameter_list(arena, type)));
  case TYPE_LIST:
  case TYPE_SET:
    return arena_printf(arena, "%s<%s>%s%s", type->kind == TYPE_LIST ? "\\list" : "set",
                        type_declare(arena, type->element, ""), space, name);
  default: return arena_printf(arena, "%s%s%s", type->name, space, name);
  }
}
