// Print one core's limits as JSON: the best of several tries at each, in CPU time. Its argument is a file in the page cache.
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#ifdef __AVX512F__
enum { WIDTH = 8 };
#else
enum { WIDTH = 4 };
#endif
typedef double vector __attribute__((vector_size(8 * WIDTH)));

enum { CHAINS = 12, STEPS = 5000000, BYTES = 512 << 20, BUFFER = 1 << 18 };
static volatile double seed = 0.5, sink;
static vector *memory;
static const char *path;

static double multiply_add(void) {
  vector sums[CHAINS], factor = seed + (vector){0};
  for (int k = 0; k < CHAINS; k++) sums[k] = seed + factor;
  for (int step = 0; step < STEPS; step++)
#pragma GCC unroll 12
    for (int k = 0; k < CHAINS; k++) sums[k] = sums[k] * factor + factor;
  for (int k = 1; k < CHAINS; k++) sums[0] += sums[k];
  for (int i = 0; i < WIDTH; i++) sink = sums[0][i];
  return (double)STEPS * CHAINS * WIDTH;
}

static double touch(void) {
  if (memory) munmap(memory, BYTES);
  memory = mmap(0, BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
#ifdef MADV_HUGEPAGE
  madvise(memory, BYTES, MADV_HUGEPAGE);
#endif
  for (long at = 0; at < BYTES; at += 4096) ((char *)memory)[at] = 1;
  return BYTES;
}

static double scan(void) {
  typedef long integers __attribute__((vector_size(8 * WIDTH)));
  integers sum = {0};
  for (long i = 0; i < BYTES / (long)sizeof sum; i++) sum += ((integers *)memory)[i];
  for (int i = 0; i < WIDTH; i++) sink = sum[i];
  return BYTES;
}

static double read_file(void) {
  static char buffer[BUFFER];
  double bytes = 0;
  int file = open(path, O_RDONLY);
  for (long n; (n = read(file, buffer, BUFFER)) > 0;) bytes += n;
  close(file);
  return bytes;
}

static double rate(double work(void)) {
  double best = 0;
  for (int try = 0; try < 4; try++) {
    clock_t began = clock();
    double done = work(), found = done * CLOCKS_PER_SEC / (clock() - began);
    best = found > best ? found : best;
  }
  return best;
}

int main(int count, char **arguments) {
  path = arguments[count - 1];
  printf("{\"multiply_adds\": %g, ", rate(multiply_add));
  printf("\"fresh\": %g, ", rate(touch));
  printf("\"memory\": %g, ", rate(scan));
  printf("\"file\": %g}\n", rate(read_file));
}
