package onnx

/*
#include <signal.h>

typedef struct { struct sigaction of[NSIG]; } handlers;

static void save_handlers(handlers *saved) {
	for (int number = 1; number < NSIG; number++) sigaction(number, 0, &saved->of[number]);
}

static void restore_handlers(const handlers *saved) {
	for (int number = 1; number < NSIG; number++) sigaction(number, &saved->of[number], 0);
}
*/
import "C"

// keepSignals returns a function that puts the process's signal handlers back as
// they are now. Loading the CUDA provider replaces Go's, after which SIGTERM
// would crash the process instead of draining it.
func keepSignals() (restore func()) {
	saved := new(C.handlers)
	C.save_handlers(saved)
	return func() { C.restore_handlers(saved) }
}
