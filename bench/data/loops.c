// Ordinary loops, as people write them. bench/c_loops.py compiles them and checks what -O3 makes of each.
#include <stddef.h>
#include <stdint.h>

void add(int *a, const int *b, const int *c, int n) {
  for (int i = 0; i < n; i++) a[i] = b[i] + c[i];
}

void saxpy(float *restrict y, const float *restrict x, float a, size_t n) {
  for (size_t i = 0; i < n; i++) y[i] += a * x[i];
}

int sum(const int *a, int n) {
  int total = 0;
  for (int i = 0; i < n; i++) total += a[i];
  return total;
}

int64_t dot(const int16_t *a, const int16_t *b, size_t n) {
  int64_t total = 0;
  for (size_t i = 0; i < n; i++) total += a[i] * b[i];
  return total;
}

int largest(const int *a, int n) {
  int best = INT32_MIN;
  for (int i = 0; i < n; i++)
    if (a[i] > best) best = a[i];
  return best;
}

size_t count_equal(const char *s, size_t n, char c) {
  size_t count = 0;
  for (size_t i = 0; i < n; i++) count += s[i] == c;
  return count;
}

void clamp(int *a, int n, int low, int high) {
  for (int i = 0; i < n; i++) a[i] = a[i] < low ? low : a[i] > high ? high : a[i];
}

void zero_negatives(int *a, const int *test, int n) {
  for (int i = 0; i < n; i++)
    if (test[i] < 0) a[i] = 0;
}

void differences(int *restrict out, const int *restrict in, int n) {
  int previous = 0;
  for (int i = 0; i < n; i++) {
    out[i] = in[i] - previous;
    previous = in[i];
  }
}

void reverse_copy(int *restrict out, const int *restrict in, int n) {
  for (int i = 0; i < n; i++) out[i] = in[n - 1 - i];
}

void saturating_add(uint8_t *out, const uint8_t *a, const uint8_t *b, int n) {
  for (int i = 0; i < n; i++) {
    int both = a[i] + b[i];
    out[i] = both > 255 ? 255 : both;
  }
}

unsigned absolute_differences(const uint8_t *a, const uint8_t *b, int n) {
  unsigned total = 0;
  for (int i = 0; i < n; i++) total += a[i] > b[i] ? a[i] - b[i] : b[i] - a[i];
  return total;
}

void to_upper(char *begin, char *end) {
  for (char *p = begin; p != end; p++) *p = *p >= 'a' && *p <= 'z' ? *p - 32 : *p;
}

void blur(double *restrict out, const double *restrict in, int n) {
  for (int i = 1; i < n - 1; i++) out[i] = (in[i - 1] + in[i] + in[i + 1]) / 3;
}

struct point { int x, y; };

void translate(struct point *points, int n, int dx, int dy) {
  for (int i = 0; i < n; i++) {
    points[i].x += dx;
    points[i].y += dy;
  }
}

void grey(uint8_t *restrict out, const uint8_t *restrict rgb, int n) {
  for (int i = 0; i < n; i++) out[i] = (77 * rgb[3 * i] + 150 * rgb[3 * i + 1] + 29 * rgb[3 * i + 2]) >> 8;
}

void scale_rows(int *matrix, const int *factors, int rows, int columns) {
  for (int r = 0; r < rows; r++)
    for (int c = 0; c < columns; c++) matrix[r * columns + c] *= factors[r];
}

void to_floats(float *out, const int16_t *in, unsigned n) {
  for (unsigned i = 0; i < n; i++) out[i] = in[i] * (1.0f / 32768);
}

uint32_t table[1024];

uint32_t mix_table(uint32_t key, int n) {
  uint32_t check = 0;
  for (int i = 0; i < n; i++) {
    table[i] = (table[i] << 5 | table[i] >> 27) ^ (key + i);
    check ^= table[i];
  }
  return check;
}

int any_odd(const long *a, long n) {
  int found = 0;
  while (n-- > 0)
    if (a[n] & 1) found = 1;
  return found;
}

void fill_ramp(uint16_t *out, uint16_t start, uint16_t step, size_t n) {
  for (size_t i = 0; i < n; i++, start += step) out[i] = start;
}
