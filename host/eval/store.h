/* Fields kept in memory for later requests, the least recently used going first. Any thread may call. */
#ifndef TARN_EVAL_STORE_H
#define TARN_EVAL_STORE_H

#include "eval/cover.h"

typedef struct store store;

store *store_create(size_t limit);
void store_destroy(store *kept);

/* Retains the field, which is on the CPU. */
void store_put(store *kept, tarn_key key, int32_t port, result *field);
void store_search(store *kept, cover *search);

#endif
