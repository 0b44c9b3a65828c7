// The classes of characters in the "C" locale.
#define WITHIN(c, first, last) ((first) <= (c) && (c) <= (last))
#define DIGIT(c) WITHIN(c, '0', '9')
#define UPPER(c) WITHIN(c, 'A', 'Z')
#define LOWER(c) WITHIN(c, 'a', 'z')
#define ALNUM(c) (DIGIT(c) || UPPER(c) || LOWER(c))
