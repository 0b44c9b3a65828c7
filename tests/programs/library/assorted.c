// Tokens, bounded copies, calendars, sockets and wide strings.
// expect: first_two_words proved
// expect: words_of_a_literal bug requires
// expect: second_word_unchecked bug
// expect: all_words proved
// expect: this_year proved
// expect: elapsed proved
// expect: save_record proved
// expect: first_address proved
// expect: address_after_freeing not-proved
// expect: one_option proved
// expect: option_without_argument not-proved
// expect: gathered proved
// expect: gathered_too_much not-proved
// expect: aligned proved
// expect: one_wide_character proved
// expect: field proved
// expect: bounded_copy proved
// expect: bounded_by_the_source bug requires
// expect: stamp proved
// expect: stamp_unchecked not-proved
// expect: echo proved
// expect: echo_after_failure bug requires
// expect: peer proved
// expect: peer_without_length not-proved
// expect: lines proved
// expect: line_on_the_stack bug requires
// expect: wide proved
// expect: wide_overrun bug requires
// expect: angle proved
// expect: angle_with_sign bug ensures
// expect: classes proved
// expect: tiny_is_normal bug ensures
// expect: rest_of_number proved
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <math.h>
#include <netdb.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/uio.h>
#include <time.h>
#include <unistd.h>
#include <wchar.h>

size_t strlcpy(char *, const char *, size_t);

//@ requires valid_string(line);
void first_two_words(char *line) {
  char *rest, *word = strtok_r(line, " ", &rest);
  if (word)
    puts(word);
  word = strtok_r(NULL, " ", &rest);
  if (word)
    puts(word);
}

void words_of_a_literal(void) { strtok("a b", " "); }

void second_word_unchecked(void) {
  char line[] = "one";
  strtok(line, " ");
  puts(strtok(NULL, " "));
}

//@ requires valid_string(line);
void all_words(char *line) {
  //@ loop invariant word == \null || valid_read_string(word);
  for (char *word = strtok(line, " "); word; word = strtok(NULL, " "))
    puts(word);
}

int this_year(void) {
  time_t now = time(NULL);
  return localtime(&now)->tm_year + 1900;
}

long long elapsed(void) {
  struct timespec start, end;
  clock_gettime(CLOCK_MONOTONIC, &start);
  clock_gettime(CLOCK_MONOTONIC, &end);
  return (end.tv_sec - start.tv_sec) * 1000000000LL + end.tv_nsec - start.tv_nsec;
}

void save_record(int to) {
  struct {
    char name[7];
    int age;
  } record;
  strcpy(record.name, "Ann");
  record.age = 30;
  write(to, &record, sizeof record);
  fwrite(&record, sizeof record, 1, stdout);
}

int first_address(int peer) {
  struct addrinfo *list;
  if (getaddrinfo(NULL, "0", NULL, &list) != 0)
    return -1;
  int result = bind(peer, list->ai_addr, list->ai_addrlen);
  freeaddrinfo(list);
  return result;
}

int address_after_freeing(void) {
  struct addrinfo *list;
  if (getaddrinfo(NULL, "0", NULL, &list) != 0)
    return -1;
  freeaddrinfo(list);
  return list->ai_family;
}

/*@ requires count > 0 && \valid(words + (0 .. count));
    requires \forall integer k; 0 <= k < count ==> valid_string(words[k]);
*/
int one_option(int count, char **words) {
  return getopt(count, words, "vn:") == 'n' ? atoi(optarg) : 0;
}

/*@ requires count > 0 && \valid(words + (0 .. count));
    requires \forall integer k; 0 <= k < count ==> valid_string(words[k]);
*/
int option_without_argument(int count, char **words) {
  return getopt(count, words, "vn:") == 'v' ? atoi(optarg) : 0;
}

void gathered(int to) {
  char head[2] = "a", tail[3] = "bc";
  struct iovec parts[] = {{head, sizeof head}, {tail, sizeof tail}};
  writev(to, parts, 2);
  readv(to, parts, 2);
}

void gathered_too_much(int to) {
  char head[2];
  struct iovec parts[] = {{head, 3}};
  readv(to, parts, 1);
}

void aligned(void) {
  void *block;
  if (posix_memalign(&block, 64, 8) == 0)
    free(memset(block, 0, 8));
}

//@ requires valid_read_string(text);
wchar_t one_wide_character(const char *text) {
  mbstate_t state = {0};
  wchar_t c;
  return mbrtowc(&c, text, 1, &state) == 1 ? c : 0;
}

//@ requires valid_string(line);
void field(char *line) {
  puts(strsep(&line, ","));
  if (line)
    puts(line);
}

//@ requires valid_read_string(name); ensures \result < 8;
size_t bounded_copy(const char *name) {
  char text[8];
  strlcpy(text, name, sizeof text);
  return strlen(text);
}

//@ requires valid_read_string(name);
void bounded_by_the_source(const char *name) {
  char text[2];
  strlcpy(text, name, strlen(name) + 1);
}

void stamp(void) {
  time_t now = time(NULL);
  struct tm parts;
  char text[32];
  if (gmtime_r(&now, &parts) && strftime(text, sizeof text, "%F", &parts))
    puts(text);
}

void stamp_unchecked(void) {
  struct tm parts = {0};
  char text[4];
  strftime(text, sizeof text, "%F", &parts);
  puts(text);
}

void echo(int peer) {
  char bytes[64];
  ssize_t count = recv(peer, bytes, sizeof bytes, 0);
  if (count > 0)
    send(peer, bytes, count, 0);
}

void echo_after_failure(int peer) {
  char bytes[64] = "";
  send(peer, bytes, recv(peer, bytes, sizeof bytes, 0), 0);
}

int peer(int listener) {
  struct sockaddr_in own, other;
  socklen_t length = sizeof other;
  own.sin_family = AF_INET;
  own.sin_port = htons(0);
  own.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  if (bind(listener, (struct sockaddr *)&own, sizeof own) != 0 ||
      accept(listener, (struct sockaddr *)&other, &length) < 0 || length != sizeof other)
    return -1;
  return other.sin_port;
}

int peer_without_length(int listener) {
  struct sockaddr_in other;
  socklen_t length;
  return accept(listener, (struct sockaddr *)&other, &length);
}

void lines(void) {
  char *line = NULL;
  size_t room = 0;
  if (getline(&line, &room, stdin) > 0)
    puts(line);
  if (getline(&line, &room, stdin) > 0)
    puts(line);
  free(line);
}

void line_on_the_stack(void) {
  char text[8], *line = text;
  size_t room = sizeof text;
  getline(&line, &room, stdin);
}

//@ ensures \result == 3;
size_t wide(void) {
  wchar_t text[4];
  return wcslen(wcscpy(text, L"abc"));
}

void wide_overrun(void) {
  wchar_t text[4];
  wmemset(text, L' ', sizeof text);
}

//@ requires 0 <= turns <= 1e9; ensures 0 <= \result < 1;
float angle(float turns) { return fmodf(turns, 1); }

//@ requires -1e9 <= turns <= 1e9; ensures 0 <= \result < 1;
float angle_with_sign(float turns) { return fmodf(turns, 1); }

//@ ensures \result == 1;
int classes(void) {
  return fpclassify(1e-40f) == FP_SUBNORMAL && fpclassify(1e-40) == FP_NORMAL && signbit(-0.0) &&
         fpclassify(-0.0) == FP_ZERO && fpclassify(NAN) == FP_NAN && !isnormal(-INFINITY) &&
         fpclassify(INFINITY) == FP_INFINITE && islessgreater(1.0, 2.0);
}

//@ requires 0 < x < 1; ensures \result != 0;
int tiny_is_normal(float x) { return isnormal(x); }

//@ requires valid_read_string(text);
long rest_of_number(const char *text) {
  char *end;
  long value = strtol(text, &end, 10);
  return *end ? 0 : value;
}
