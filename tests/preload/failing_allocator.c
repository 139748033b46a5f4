/* For LD_PRELOAD. Fails the allocation whose number, from 1, is in FAILING_ALLOCATION. With 0 there, it
 * fails none and prints how many there were. */
#include <errno.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

/* NOLINTBEGIN: the names and signatures are the C library's */
void *__libc_malloc(size_t bytes);
void *__libc_calloc(size_t count, size_t bytes);
void *__libc_realloc(void *old, size_t bytes);
void *__libc_memalign(size_t alignment, size_t bytes);

static atomic_long allocations;
static long doomed;

__attribute__((constructor)) static void start_counting(void)
{
    const char *number = getenv("FAILING_ALLOCATION");
    doomed = number ? strtol(number, NULL, 10) : 0;
    allocations = 0;
}

__attribute__((destructor)) static void print_count(void)
{
    if (!doomed) {
        fprintf(stderr, "allocations: %ld\n", (long)allocations);
    }
}

static bool fails(void)
{
    if (++allocations != doomed) {
        return false;
    }
    errno = ENOMEM;
    return true;
}

void *malloc(size_t bytes)
{
    return fails() ? NULL : __libc_malloc(bytes);
}

void *calloc(size_t count, size_t bytes)
{
    return fails() ? NULL : __libc_calloc(count, bytes);
}

void *realloc(void *old, size_t bytes)
{
    return fails() ? NULL : __libc_realloc(old, bytes);
}

int posix_memalign(void **taken, size_t alignment, size_t bytes)
{
    void *start = fails() ? NULL : __libc_memalign(alignment, bytes);
    if (start) {
        *taken = start;
    }
    return start ? 0 : ENOMEM;
}

void *mmap(void *address, size_t bytes, int protection, int flags, int file, off_t offset)
{
    return fails() ? MAP_FAILED : (void *)syscall(SYS_mmap, address, bytes, protection, flags, file, offset);
}
/* NOLINTEND */
