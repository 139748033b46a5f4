/* Finds plugins on the search path, loads them and checks their descriptors. Any thread may call. */
#ifndef TARN_GRAPH_LOADER_H
#define TARN_GRAPH_LOADER_H

#include <tarn/tarn.h>

typedef struct loader loader;

/* Takes `plugin_dirs` and `reloadable` from the options. NULL when memory has run out. */
loader *loader_create(const tarn_host_options *options);
void loader_destroy(loader *plugins);

#endif
