// The calls of open and fcntl, by whether they pass the argument that may be left out.
#include "descriptors.h"

#if __has_include(<fcntl.h>)
#include <fcntl.h>

#ifdef __O_TMPFILE
#define MAKES_NO_FILE(flags) (((flags) & O_CREAT) == 0 && ((flags) & __O_TMPFILE) != __O_TMPFILE)
#else
#define MAKES_NO_FILE(flags) (((flags) & O_CREAT) == 0)
#endif
#define IS_QUERY(command) ((command) == F_GETFD || (command) == F_GETFL)
#define IS_LOCK(command) ((command) == F_GETLK || (command) == F_SETLK || (command) == F_SETLKW)
#define IS_SETTING(command) ((command) == F_DUPFD || (command) == F_SETFD || (command) == F_SETFL)
#else
#define MAKES_NO_FILE(flags) ((flags) <= 2 || undecided)
#define IS_QUERY(command) ((command) == 1 || (command) == 3)
#define IS_LOCK(command) 0
#define IS_SETTING(command) ((command) == 0 || (command) == 2 || (command) == 4)
#endif

#ifdef F_DUPFD_CLOEXEC
#define TAKES_NUMBER(command) (IS_SETTING(command) || (command) == F_DUPFD_CLOEXEC)
#else
#define TAKES_NUMBER(command) IS_SETTING(command)
#endif

/*@ requires valid_read_string(path);
    requires a_call_that_may_make_a_file_passes_a_mode: MAKES_NO_FILE(flags);
    assigns \errno;
    ensures \result >= 0 || (\result == -1 && \errno_is_set);
*/
int open__bare(const char *path, int flags) {
  return HAPPENS("open fails") ? failure() : new_descriptor();
}

/*@ requires valid_read_string(path);
    requires a_call_that_may_make_a_file_passes_a_mode: MAKES_NO_FILE(flags);
    assigns \errno;
    ensures \result >= 0 || (\result == -1 && \errno_is_set);
*/
int openat__bare(int directory, const char *path, int flags) {
  return HAPPENS("openat fails") ? failure() : new_descriptor();
}

/*@ requires the_command_takes_no_argument:
      IS_QUERY(command) || (undecided && !TAKES_NUMBER(command) && !IS_LOCK(command));
    assigns \errno;
    ensures \result == -1 ==> \errno_is_set;
*/
int fcntl__bare(int descriptor, int command);

/*@ requires the_command_takes_no_pointer:
      IS_QUERY(command) || TAKES_NUMBER(command) || (undecided && !IS_LOCK(command));
    assigns \errno;
    ensures \result == -1 ==> \errno_is_set;
*/
int fcntl__number(int descriptor, int command, ...);
