// The CUDA driver, loaded on first use, so that a program links and starts without it. Work goes to one
// device's primary context and its default stream. Each call here checks the driver's result, and leaves the calling
// thread's current context as it was. Device addresses are held as pointers, and never dereferenced.
#pragma once

#include <stddef.h>

#include "dg.h"

// The rest may be called once this has succeeded. `preferred` is the device to start on if the program has chosen none,
// counting round those that are visible.
dg_status dg_cuda_start(int preferred);
bool dg_cuda_has_started(void);

// Makes the context current for another library's sake, and undoes that. The second passes on an earlier failure.
dg_status dg_cuda_enter(void);
dg_status dg_cuda_leave(dg_status so_far);

dg_status dg_cuda_alloc(size_t bytes, void **zeroed);
void dg_cuda_free(void *address);
dg_status dg_cuda_upload(void *device, const void *host, size_t bytes);
dg_status dg_cuda_download(void *host, const void *device, size_t bytes);
dg_status dg_cuda_wait(void);

// Tries the cubin, and then the PTX, which the driver compiles for any newer GPU.
dg_status dg_cuda_load(const void *cubin, const char *ptx, void **module);
void dg_cuda_unload(void *module);
dg_status dg_cuda_find_function(void *module, const char *name, int shared_bytes, void **function);
dg_status dg_cuda_launch(void *function, unsigned blocks, unsigned threads, unsigned shared_bytes, void **parameters);

int dg_cuda_multiprocessors(void);
int dg_cuda_architecture(void); // 90 for sm_90
