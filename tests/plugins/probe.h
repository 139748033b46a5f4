/* What the nodes of probe.so share with a test. */
#ifndef TARN_TESTS_PROBE_H
#define TARN_TESTS_PROBE_H

#include <stdatomic.h>

typedef struct probe_board {
    atomic_bool shut;    /* calls wait at the gate */
    atomic_int entered;  /* calls that have reached it */
    atomic_long samples; /* that `shift` has made */
} probe_board;

#endif
