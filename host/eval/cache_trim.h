/* Keeping a cache folder within its size. */
#ifndef TARN_EVAL_CACHE_TRIM_H
#define TARN_EVAL_CACHE_TRIM_H

#include <stdint.h>

/* Removes the entries that were used longest ago until at most `limit` bytes are left, and returns how
 * many are. It touches only files named as entries are, whatever else the folder holds. */
uint64_t cache_trim(const char *folder, uint64_t limit);

#endif
