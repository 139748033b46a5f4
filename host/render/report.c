/* Errors and the clock. */
#include "render/report.h"

#include <stdarg.h>
#include <stdio.h>
#include <time.h>

tarn_status report(tarn_error *error, tarn_status status, const char *format, ...)
{
    if (error) {
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(error->message, sizeof error->message, format, arguments);
        va_end(arguments);
        error->status = status;
    }
    return status;
}

tarn_status report_no_memory(tarn_error *error)
{
    return report(error, TARN_NO_MEMORY, "out of memory");
}

double clock_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

void sleep_seconds(double seconds)
{
    if (seconds > 0) {
        struct timespec pause = {.tv_sec = (time_t)seconds};
        pause.tv_nsec = (long)((seconds - (double)pause.tv_sec) * 1e9);
        nanosleep(&pause, NULL);
    }
}
