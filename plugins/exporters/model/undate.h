/* Assimp stamps files with the time of day. These set it, in place, to the start of 1970, so that one
 * config always gives the same bytes. */
#ifndef MODEL_UNDATE_H
#define MODEL_UNDATE_H

#include <stddef.h>

void undate_fbx(char *bytes, size_t size);
void undate_collada(char *bytes, size_t size);

#endif
