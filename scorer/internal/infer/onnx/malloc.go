package onnx

/*
#include <stdlib.h>
#ifdef __GLIBC__
#include <malloc.h>
static void trim(void) { malloc_trim(0); }
static void limit_arenas(int count) { mallopt(M_ARENA_MAX, count); }
#else
static void trim(void) {}
static void limit_arenas(int count) {}
#endif
*/
import "C"

import "runtime"

// limitArenas keeps the C library to an arena for each processor. Go calls from
// ever other threads, and each would else keep a batch's memory for itself.
func limitArenas() { C.limit_arenas(C.int(runtime.GOMAXPROCS(0))) }

// trimHeap returns to the system what loading a graph has used and freed, which
// is several times the graph. The C library would keep it for good.
func trimHeap() { C.trim() }
