/* The `instances` exporter: placements as CSV, or as a glTF scene of the plants themselves. */
#include <math.h>
#include <stdio.h>

#include "foliage_species.h"
#include "gltf.h"

enum { CSV_BAND_ROWS = 128, CSV_NUMBERS = 9, NUMBER_BYTES = 24, MOST_PLAIN_NODES = 1000000 };

#define INSTANCING "EXT_mesh_gpu_instancing"

typedef struct instances {
    tarn_input in;
    const char *path;
    tarn_list plants;
    bool instancing;
    int32_t lod, wind, tile;
} instances;

static const char *const wind_homes[] = {
    [PATCH_WIND_NONE] = "none", [PATCH_WIND_UV] = "uv", [PATCH_WIND_COLOUR] = "color", NULL};

static const tarn_param params[] = {
    TARN_INPUT(instances, in, .required = true, .accepts = TARN_ACCEPT(TARN_INSTANCES),
               .help = "The placements"),
    TARN_PATH(instances, path, .preset = "instances.csv",
              .help = "A .csv or .glb file; with `tile`, put {x} and {y} in it"),
    TARN_LIST(instances, plants, foliage_plant, .items = foliage_plant_params, .max = FOLIAGE_MAX_PLANTS,
              .help = "For glTF, the plant of each species; with none, the file holds empty nodes"),
    TARN_BOOL(instances, instancing, .fallback = 1,
              .help =
                  "For glTF, use " INSTANCING "; false writes a node for each plant, which any engine reads"),
    TARN_INTEGER(instances, lod, .max = PATCH_MAX_LODS - 1,
                 .help = "For glTF, the plants' level of detail; 0 is the finest"),
    TARN_CHOICE(instances, wind, .choices = wind_homes, .fallback = PATCH_WIND_UV,
                .help = "For glTF, where each vertex keeps its wind weight: a second UV set, or red"),
    TARN_INTEGER(instances, tile, .max = 1 << 30, .unit = "samples",
                 .help = "Side of the area in each file; 0 writes one file"),
    {0},
};

/* A piece's instances, and how its positions become the file's. */
typedef struct placements {
    foliage_instances all;
    double shift[3];
    double east_edge, south_edge; /* of the world, from the table's origin */
} placements;

static bool is_csv(const tarn_call *call)
{
    return tarn_has_extension(((const instances *)call->params)->path, ".csv");
}

static uint32_t species_count(const tarn_call *call)
{
    return (uint32_t)call->inputs[((const instances *)call->params)->in]->channels;
}

static tarn_status open_placements(const tarn_call *call, const tarn_part *part, const tarn_piece *piece,
                                   placements *placed)
{
    const instances *wish = call->params;
    const tarn_world *world = part->job->world;
    if (!foliage_read_instances(piece->input_tables[wish->in], species_count(call), &placed->all)) {
        return tarn_fail(call, "'%s' does not give whole instances; its plugin is at fault",
                         call->inputs[wish->in]->name);
    }
    double origin[2] = {0, 0};
    if (!is_csv(call)) {
        patch_file_origin(world, origin);
    }
    placed->shift[0] = placed->all.origin[0] - origin[0];
    placed->shift[1] = placed->all.origin[1];
    placed->shift[2] = placed->all.origin[2] - origin[1];
    placed->east_edge =
        tarn_position(call, world->region.x + world->region.width - 1, 0) - placed->all.origin[0];
    placed->south_edge =
        tarn_position(call, world->region.y + world->region.height - 1, 0) - placed->all.origin[2];
    return TARN_OK;
}

/* The area of the world's last samples reaches a cell beyond the exported ground. */
static bool on_ground(const placements *placed, size_t i)
{
    return placed->all.positions[3 * i] <= placed->east_edge &&
           placed->all.positions[3 * i + 2] <= placed->south_edge;
}

static double coordinate(const placements *placed, size_t i, size_t axis)
{
    return placed->shift[axis] + placed->all.positions[3 * i + axis];
}

static double wind_influence(const placements *placed, size_t i)
{
    return placed->all.winds ? placed->all.winds[i] : 1;
}

/* ---- CSV ---- */

/* A comma and a number with fixed decimals: far faster than printf, and the same in any locale. */
static char *put_number(char *text, double value, int decimals)
{
    const double largest = 1e18;
    for (int i = 0; i < decimals; i++) {
        value *= 10;
    }
    uint64_t rest = (uint64_t)fmin(fabs(value) + 0.5, largest);
    *text++ = ',';
    if (value < 0 && rest > 0) {
        *text++ = '-';
    }
    char digits[NUMBER_BYTES];
    int count = 0;
    for (; rest > 0 || count <= decimals; rest /= 10) {
        digits[count++] = (char)('0' + rest % 10);
    }
    while (count > 0) {
        if (count == decimals) {
            *text++ = '.';
        }
        *text++ = digits[--count];
    }
    return text;
}

static char *put_name(char *text, const char *name)
{
    bool quoted = strpbrk(name, ",\"\r\n") != NULL;
    if (quoted) {
        *text++ = '"';
    }
    for (; *name; name++) {
        if (*name == '"') {
            *text++ = '"';
        }
        *text++ = *name;
    }
    if (quoted) {
        *text++ = '"';
    }
    return text;
}

static char *put_row(char *text, const char *name, const placements *placed, size_t i)
{
    text = put_name(text, name);
    for (size_t axis = 0; axis < 3; axis++) {
        text = put_number(text, coordinate(placed, i, axis), 3);
    }
    for (size_t axis = 0; axis < 4; axis++) {
        text = put_number(text, placed->all.rotations[4 * i + axis], 5);
    }
    text = put_number(text, placed->all.scales[i], 4);
    text = put_number(text, wind_influence(placed, i), 3);
    *text++ = '\n';
    return text;
}

static tarn_status encode(const tarn_call *call, const tarn_part *part, tarn_piece *piece)
{
    const instances *wish = call->params;
    if (!is_csv(call) || !piece->input_tables[wish->in]) {
        return TARN_OK;
    }
    placements placed;
    TARN_TRY(open_placements(call, part, piece, &placed));
    size_t longest = 0;
    for (uint32_t species = 0; species < species_count(call); species++) {
        size_t length = strlen(foliage_species_name(call, wish->in, species));
        longest = length > longest ? length : longest;
    }
    char *text = tarn_scratch(call, placed.all.count * (2 * longest + CSV_NUMBERS * NUMBER_BYTES) + 1);
    if (!text) {
        return TARN_NO_MEMORY;
    }
    piece->encoded = text;
    for (size_t i = 0; i < placed.all.count; i++) {
        if (on_ground(&placed, i)) {
            text = put_row(text, foliage_species_name(call, wish->in, placed.all.species[i]), &placed, i);
        }
    }
    piece->encoded_size = (size_t)(text - (char *)piece->encoded);
    return TARN_OK;
}

/* ---- glTF ---- */

/* The instances of one species. */
typedef struct stand {
    const char *name;
    int mesh; /* or -1 */
    size_t count;
    size_t *rows;
} stand;

static tarn_status add_instanced(gltf *document, const placements *placed, const stand *plants)
{
    int accessors[4];
    float *translations =
        gltf_add_accessor(document, (gltf_layout){GLTF_F32, 3, .count = plants->count}, &accessors[0]);
    float *rotations =
        gltf_add_accessor(document, (gltf_layout){GLTF_F32, 4, .count = plants->count}, &accessors[1]);
    float *scales =
        gltf_add_accessor(document, (gltf_layout){GLTF_F32, 3, .count = plants->count}, &accessors[2]);
    float *winds =
        gltf_add_accessor(document, (gltf_layout){GLTF_F32, 1, .count = plants->count}, &accessors[3]);
    if (!translations || !rotations || !scales || !winds) {
        return TARN_NO_MEMORY;
    }
    for (size_t i = 0; i < plants->count; i++) {
        size_t row = plants->rows[i];
        for (size_t axis = 0; axis < 3; axis++) {
            translations[3 * i + axis] = (float)coordinate(placed, row, axis);
            scales[3 * i + axis] = placed->all.scales[row];
        }
        memcpy(&rotations[4 * i], &placed->all.rotations[4 * row], 4 * sizeof(float));
        winds[i] = (float)wind_influence(placed, row);
    }
    gltf_use_extension(document, INSTANCING, true);
    json_t *node =
        json_pack("{s:o, s:i, s:{s:{s:{s:i, s:i, s:i, s:i}}}}", "name", gltf_text(plants->name), "mesh",
                  plants->mesh, "extensions", INSTANCING, "attributes", "TRANSLATION", accessors[0],
                  "ROTATION", accessors[1], "SCALE", accessors[2], "_WIND", accessors[3]);
    gltf_add_to_scene(document, gltf_add(document, "nodes", node));
    return TARN_OK;
}

static tarn_status add_plain_nodes(gltf *document, const placements *placed, const stand *plants)
{
    json_t *children = json_array();
    for (size_t i = 0; i < plants->count; i++) {
        size_t row = plants->rows[i];
        const float *turn = &placed->all.rotations[4 * row];
        double scale = placed->all.scales[row];
        json_t *node = json_pack("{s:o*, s:[fff], s:[ffff], s:[fff], s:{s:f}}", "mesh",
                                 plants->mesh < 0 ? NULL : json_integer(plants->mesh), "translation",
                                 coordinate(placed, row, 0), coordinate(placed, row, 1),
                                 coordinate(placed, row, 2), "rotation", turn[0], turn[1], turn[2], turn[3],
                                 "scale", scale, scale, scale, "extras", "wind", wind_influence(placed, row));
        if (json_array_append_new(children, json_integer(gltf_add(document, "nodes", node))) != 0) {
            json_decref(children);
            return TARN_NO_MEMORY;
        }
    }
    json_t *group = json_pack("{s:o, s:o}", "name", gltf_text(plants->name), "children", children);
    gltf_add_to_scene(document, gltf_add(document, "nodes", group));
    return TARN_OK;
}

static tarn_status fill_document(const tarn_call *call, const tarn_piece *piece, const placements *placed,
                                 gltf *document)
{
    const instances *wish = call->params;
    const foliage_plant *models = wish->plants.items;
    const uint32_t *items = call->state;
    bool instanced = wish->instancing && wish->plants.count > 0;
    if (!instanced && placed->all.count > MOST_PLAIN_NODES) {
        return tarn_fail(
            call,
            "%zu plants are too many for a node each; set 'tile', or give 'plants' and leave 'instancing' on",
            placed->all.count);
    }
    int meshes[FOLIAGE_MAX_PLANTS];
    memset(meshes, -1, sizeof meshes);
    size_t *rows = tarn_scratch(call, (placed->all.count + 1) * sizeof *rows);
    if (!rows) {
        return TARN_NO_MEMORY;
    }
    for (uint32_t species = 0; species < species_count(call); species++) {
        stand plants = {.name = foliage_species_name(call, wish->in, species), .rows = rows};
        for (size_t i = 0; i < placed->all.count; i++) {
            if (placed->all.species[i] == species && on_ground(placed, i)) {
                rows[plants.count++] = i;
            }
        }
        if (plants.count == 0) {
            continue;
        }
        int *mesh = &meshes[items[species]];
        if (wish->plants.count > 0 && *mesh < 0) {
            tarn_input model = models[items[species]].plant;
            TARN_TRY(gltf_add_plant(call, document, piece->input_tables[model], call->inputs[model]->name,
                                    (uint32_t)wish->lod, (patch_wind)wish->wind, mesh));
        }
        plants.mesh = *mesh;
        TARN_TRY(instanced ? add_instanced(document, placed, &plants)
                           : add_plain_nodes(document, placed, &plants));
    }
    return TARN_OK;
}

static tarn_status write_scene(const tarn_call *call, tarn_part *part, const tarn_piece *piece)
{
    placements placed;
    TARN_TRY(open_placements(call, part, piece, &placed));
    gltf *document = gltf_create();
    if (!document) {
        return TARN_NO_MEMORY;
    }
    tarn_status status = fill_document(call, piece, &placed, document);
    if (status == TARN_OK) {
        status = gltf_write(call, document, part->job->files, part->state);
    }
    gltf_destroy(document);
    return status;
}

/* ---- The exporter ---- */

static tarn_status prepare(const tarn_call *call, tarn_setup *setup)
{
    const instances *wish = call->params;
    if (!is_csv(call) && !tarn_has_extension(wish->path, ".glb")) {
        return tarn_refuse(call, "path", "instances writes .csv or .glb, and '%s' is neither", wish->path);
    }
    if (wish->tile > 0 && (!strstr(wish->path, "{x}") || !strstr(wish->path, "{y}"))) {
        return tarn_refuse(call, "path", "with 'tile', the path needs {x} and {y}, as in trees_{x}_{y}.csv");
    }
    setup->state = tarn_keep(call, TARN_MAX_CHANNELS * sizeof(uint32_t));
    if (!setup->state) {
        return TARN_NO_MEMORY;
    }
    return wish->plants.count ? foliage_match_plants(call, wish->in, wish->plants, setup->state) : TARN_OK;
}

static tarn_status begin(const tarn_call *call, tarn_export *job)
{
    const instances *wish = call->params;
    job->tile_width = wish->tile;
    job->tile_height = wish->tile;
    job->table_rows = is_csv(call) ? CSV_BAND_ROWS : 0;
    return TARN_OK;
}

static tarn_status open_part(const tarn_call *call, tarn_part *part)
{
    static const char heading[] = "species,x,y,z,qx,qy,qz,qw,scale,wind\n";
    const char *path = tarn_part_path(call, part, ((const instances *)call->params)->path);
    if (!path) {
        return TARN_NO_MEMORY;
    }
    tarn_file *file;
    TARN_TRY(part->job->files->create(call, path, &file));
    part->state = file;
    return is_csv(call) ? part->job->files->append(call, file, heading, sizeof heading - 1) : TARN_OK;
}

static tarn_status write_piece(const tarn_call *call, tarn_part *part, const tarn_piece *piece)
{
    if (!piece->input_tables[((const instances *)call->params)->in]) {
        return TARN_OK;
    }
    return is_csv(call) ? part->job->files->append(call, part->state, piece->encoded, piece->encoded_size)
                        : write_scene(call, part, piece);
}

static const tarn_exporter exporter = {
    .size = sizeof exporter, .begin = begin, .open = open_part, .encode = encode, .write = write_piece};

TARN_PLUGIN(TARN_NODE(instances, .kind = TARN_EXPORTER, .params = params, .prepare = prepare,
                      .extensions = TARN_EXPORTER_EXTENSIONS(&exporter),
                      .help = "Writes where plants stand, as CSV or as a glTF scene"));
