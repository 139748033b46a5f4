/* Writes terrain and plants as FBX, Collada or X3D, through Assimp. */
#include <assimp/cexport.h>

#include "assimp_scene.h"
#include "undate.h"

static const tarn_param params[] = {
    SCENE_PARAMS("terrain.fbx", "A .fbx, .dae or .x3d"),
    {0},
};

static tarn_status write_as(const tarn_call *call, const scene *content, tarn_file *file, const char *format,
                            void (*undate)(char *bytes, size_t size))
{
    struct aiScene made;
    TARN_TRY(assimp_scene_make(call, content, &made));
    const struct aiExportDataBlob *blob = aiExportSceneToBlob(&made, format, 0);
    if (!blob) {
        return tarn_fail(call, "Assimp could not write '%s'; try smaller tiles, or .glb with mesh",
                         content->path);
    }
    if (undate) {
        undate(blob->data, blob->size);
    }
    tarn_status status = content->job->files->append(call, file, blob->data, blob->size);
    aiReleaseExportBlob(blob);
    return status;
}

static tarn_status write_fbx(const tarn_call *call, const scene *content, tarn_file *file)
{
    return write_as(call, content, file, "fbx", undate_fbx);
}

static tarn_status write_collada(const tarn_call *call, const scene *content, tarn_file *file)
{
    return write_as(call, content, file, "collada", undate_collada);
}

static tarn_status write_x3d(const tarn_call *call, const scene *content, tarn_file *file)
{
    return write_as(call, content, file, "x3d", NULL);
}

static const scene_format formats[] = {
    {".fbx", write_fbx, .usual_wind = PATCH_WIND_COLOUR, .bytes_per_sample = 1000},
    {".dae", write_collada, .usual_wind = PATCH_WIND_COLOUR, .bytes_per_sample = 1000},
    {".x3d", write_x3d, .lacks_second_uv = true, .bytes_per_sample = 1000},
};

static tarn_status begin(const tarn_call *call, tarn_export *job)
{
    const scene_params *model = call->params;
    for (size_t i = 0; i < sizeof formats / sizeof *formats; i++) {
        if (tarn_has_extension(model->path, formats[i].extension)) {
            return scene_begin(call, job, &formats[i]);
        }
    }
    return tarn_refuse(call, "path",
                       "model writes .fbx, .dae and .x3d, not '%s'; for .glb, .obj and .stl, use mesh",
                       model->path);
}

static const tarn_exporter exporter = SCENE_EXPORTER(begin);

TARN_PLUGIN(
    TARN_NAMED_NODE("model", scene_params, .kind = TARN_EXPORTER, .params = params,
                    .extensions = TARN_EXPORTER_EXTENSIONS(&exporter),
                    .help = "Writes a terrain mesh or a plant as FBX, Collada or X3D\n\n"
                            "X is east, Y up and Z south, in metres. Textures are PNG files beside it."));
