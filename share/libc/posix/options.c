// getopt, which may reorder the arguments.
#include <stddef.h>

extern char *optarg;
extern int optind, optopt;

/*@ predicate are_arguments{L}(integer count, char **words) =
      \forall integer k; 0 <= k < count ==> valid_string(words[k]);
*/

/*@ requires \valid_read(words + (0 .. count)) && valid_read_string(options);
    requires are_arguments(count, words);
    assigns words[0 .. count - 1], optarg, optind, optopt, \errno;
    ensures are_arguments(count, words);
    ensures -128 <= \result <= 255 && 0 <= optind <= \max(count + 1, \old(optind));
    ensures \result != -1 ==> optind > 0;
    ensures \result == -1 && \old(optind) <= count ==> optind <= count;
    ensures optarg == \null || optarg == \old(optarg) || valid_string(optarg);
    ensures \forall integer k; 0 <= k < strlen(options) - 1 && options[k] == \result &&
      options[k + 1] == ':' && options[k + 2] != ':' && \result != ':' && \result != '?' &&
      (\forall integer j; 0 <= j < k ==> options[j] != \result) ==> valid_string(optarg);
*/
int getopt(int count, char **words, const char *options);
