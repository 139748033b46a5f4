/* Errors and the clock, for the files of this folder. */
#ifndef TARN_RENDER_REPORT_H
#define TARN_RENDER_REPORT_H

#include <tarn/tarn.h>

/* Fills `error`, which may be NULL, and returns `status`. */
tarn_status report(tarn_error *error, tarn_status status, const char *format, ...) TARN_PRINTF(3, 4);
tarn_status report_no_memory(tarn_error *error);

/* Seconds from some fixed moment. */
double clock_seconds(void);
void sleep_seconds(double seconds);

#endif
