/* The formats that `mesh` writes, and the buffer through which two of them stream. */
#ifndef MESH_FORMATS_H
#define MESH_FORMATS_H

#include "scene.h"

enum { UP_Y, UP_Z };

tarn_status write_glb(const tarn_call *call, const scene *content, tarn_file *file);
tarn_status write_obj(const tarn_call *call, const scene *content, tarn_file *file);
tarn_status write_stl(const tarn_call *call, const scene *content, tarn_file *file);

enum { STREAM_BYTES = 1 << 16 };

/* Gathers small writes. It keeps the first failure, and drops what follows. */
typedef struct stream {
    const tarn_call *call;
    const tarn_files *files;
    tarn_file *file;
    tarn_status status;
    size_t size;
    char bytes[STREAM_BYTES];
} stream;

static inline tarn_status stream_flush(stream *out)
{
    if (out->status == TARN_OK) {
        out->status = tarn_cancelled(out->call)
                          ? TARN_CANCELLED
                          : out->files->append(out->call, out->file, out->bytes, out->size);
    }
    out->size = 0;
    return out->status;
}

static inline void stream_add(stream *out, const void *bytes, size_t count)
{
    const char *next = bytes;
    while (out->size + count > STREAM_BYTES) {
        size_t fits = STREAM_BYTES - out->size;
        memcpy(out->bytes + out->size, next, fits);
        out->size = STREAM_BYTES;
        next += fits;
        count -= fits;
        stream_flush(out);
    }
    memcpy(out->bytes + out->size, next, count);
    out->size += count;
}

#endif
