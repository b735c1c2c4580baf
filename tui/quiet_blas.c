/* igraph links the system's BLAS, which we never call. If that is OpenBLAS, it starts a spinning thread with
 * a large buffer for each processor that it may run on, before main could set OPENBLAS_NUM_THREADS. So the
 * libraries start on one processor, and the program gets the others back afterwards. */
#include <sched.h>
#include <stdbool.h>

static cpu_set_t allowed;
static bool narrowed;

static void keep_to_one_processor(void)
{
    int current = sched_getcpu();
    if (current < 0 || sched_getaffinity(0, sizeof allowed, &allowed) != 0)
        return;
    cpu_set_t one = {0};
    CPU_SET(current, &one);
    narrowed = sched_setaffinity(0, sizeof one, &one) == 0;
}

/* The loader runs this array before the constructors of shared libraries, and ours after them. */
__attribute__((used,
               section(".preinit_array"))) static void (*before_libraries)(void) = keep_to_one_processor;

__attribute__((constructor)) static void use_all_processors(void)
{
    if (narrowed)
        sched_setaffinity(0, sizeof allowed, &allowed);
}
