// The calls that compiled modules make to LLVM's OpenMP library, on top of GCC's, which a cross toolchain comes with.
#include <omp.h>
#include <stdarg.h>
#include <stdint.h>

// NOLINTBEGIN(bugprone-reserved-identifier): the names are libomp's
int32_t __kmpc_global_thread_num(void *location) { return (void)location, omp_get_thread_num(); }

void __kmpc_barrier(void *location, int32_t thread) {
  (void)location, (void)thread;
#pragma omp barrier
}

void __kmpc_fork_call(void *location, int32_t count, void (*work)(int32_t *, int32_t *, void *), ...) {
  va_list arguments;
  va_start(arguments, work);
  void *shared = count ? va_arg(arguments, void *) : location;
  va_end(arguments);
#pragma omp parallel
  work(&(int32_t){omp_get_thread_num()}, &(int32_t){0}, shared);
}

// Narrows [low, high] to this thread's share.
void __kmpc_for_static_init_8u(void *location, int32_t thread, int32_t kind, int32_t *is_last, uint64_t *low,
                               uint64_t *high) {
  (void)location, (void)kind;
  const uint64_t first = *low, count = *high - first + 1, threads = omp_get_num_threads();
  *low = first + count * thread / threads;
  *high = first + count * (thread + 1) / threads - 1;
  *is_last = *high + 1 == first + count;
}

void __kmpc_for_static_fini(void *location, int32_t thread) { (void)location, (void)thread; }
// NOLINTEND(bugprone-reserved-identifier)
