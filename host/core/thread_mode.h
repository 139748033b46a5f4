/* The state of a thread that changes results: its floating-point mode and its locale. */
#ifndef TARN_CORE_THREAD_MODE_H
#define TARN_CORE_THREAD_MODE_H

#include <locale.h>
#include <stdint.h>

typedef struct thread_mode {
    uint64_t float_control;
    locale_t locale;
} thread_mode;

/* Sets round-to-nearest, flushed denormals and the given "C" locale; returns what there was. */
thread_mode thread_mode_enter(locale_t c_locale);
void thread_mode_leave(thread_mode before);

#endif
