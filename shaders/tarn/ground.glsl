// The ground, for any stage. The host keeps pages of its heights, and of the fields draped on it, that
// grow coarser with distance. `place` is metres east and south of the eye.
#include "tarn/frame.glsl"

const int TARN_TABLE_SIDE = 32;  // entries a side of each level's table
const float TARN_PAGE = 128.0;   // cells a side of a page
const float TARN_CHUNK = 32.0;   // cells a side of a chunk of the mesh

uniform sampler2DArray tarn_page_table;  // where the finest page that is ready lies: offset, scale, slot
uniform sampler2DArray tarn_chunk_table; // the level at which the ground is drawn
uniform sampler2DArray tarn_heights;
uniform sampler2DArray tarn_normals;

// A point of a page.
struct tarn_page {
    vec3 texel;    // samples from the page's corner, and its slot
    float spacing; // metres between its samples
};

// The finest page that is ready, on `level` or above.
tarn_page tarn_page_at(vec2 place, int level)
{
    float spacing = tarn_cell * float(1 << level);
    vec2 point = (place / spacing + tarn_level_origin[level].xy) / TARN_PAGE;
    point = clamp(point, 0.0, float(TARN_TABLE_SIDE) - 0.001);
    vec4 entry = texelFetch(tarn_page_table, ivec3(point, level), 0);
    return tarn_page(vec3(entry.xy + fract(point) * (entry.z * TARN_PAGE), entry.w), spacing / entry.z);
}

// The distance by which detail is chosen: along the ground, with the eye lifted above it.
float tarn_detail_distance(vec2 place)
{
    return length(vec3(place, tarn_detail.z));
}

// The level of pages that suits a place. Its fraction is how far it has given way to the next.
float tarn_page_level(vec2 place)
{
    float level = log2(tarn_detail_distance(place) / (tarn_detail.y * tarn_cell)) + 1.0;
    return clamp(level, 0.0, tarn_detail.w);
}

tarn_page tarn_page_at(vec2 place)
{
    return tarn_page_at(place, int(tarn_page_level(place)));
}

// A draped field, interpolated.
vec4 tarn_page_read(sampler2DArray field, tarn_page page)
{
    return textureLod(field, vec3((page.texel.xy + 0.5) / (TARN_PAGE + 1.0), page.texel.z), 0.0);
}

// The two pages that a place lies between, so that nothing changes at once when the level does.
struct tarn_pages {
    tarn_page fine, coarse;
    float blend;
};

tarn_pages tarn_pages_at(vec2 place)
{
    float level = tarn_page_level(place);
    tarn_page fine = tarn_page_at(place, int(level));
    float blend = TARN_QUALITY > 0 ? smoothstep(0.65, 1.0, fract(level)) : 0.0;
    return tarn_pages(fine, blend > 0.0 ? tarn_page_at(place, int(level) + 1) : fine, blend);
}

vec4 tarn_page_read(sampler2DArray field, tarn_pages pages)
{
    vec4 value = tarn_page_read(field, pages.fine);
    if (pages.blend > 0.0) {
        value = mix(value, tarn_page_read(field, pages.coarse), pages.blend);
    }
    return value;
}

// The normal from central differences; and in w, how hollow the ground is, from -1 (a crest) to 1.
vec4 tarn_page_normal(tarn_pages pages)
{
    vec3 stored = tarn_page_read(tarn_normals, pages).xyz * 2.0 - 1.0;
    return vec4(stored.x, sqrt(max(1.0 - dot(stored.xy, stored.xy), 1e-4)), stored.y, stored.z);
}

vec3 tarn_ground_normal(vec2 place)
{
    return tarn_page_normal(tarn_pages_at(place)).xyz;
}

// How far a vertex on that level has moved to where the next coarser level has it, from 0 to 1.
float tarn_morph(vec2 place, int level)
{
    float share = tarn_detail_distance(place) / (tarn_detail.x * tarn_cell * float(1 << level));
    return level < int(tarn_detail.w) ? clamp((share - 0.72) / 0.26, 0.0, 1.0) : 0.0;
}

// The level whose shape the ground has at a place: that of its chunk, or one that it has morphed into.
int tarn_chunk_level(vec2 place)
{
    float finest = log2(tarn_detail_distance(place) / (tarn_detail.x * tarn_cell)) + 1.0;
    int level = int(clamp(finest, 0.0, tarn_detail.w));
    vec2 point = (place / (tarn_cell * float(1 << level)) + tarn_level_origin[level].zw) / TARN_CHUNK;
    return int(texelFetch(tarn_chunk_table, ivec3(clamp(ivec2(point), 0, TARN_TABLE_SIDE - 1), level), 0).x);
}

// The height on a level's triangles, whose diagonals run from north-west to south-east.
float tarn_level_height(vec2 place, int level)
{
    tarn_page page = tarn_page_at(place, level);
    vec2 corner = floor(page.texel.xy);
    vec2 part = page.texel.xy - corner;
    vec4 heights = textureGather(tarn_heights, vec3((corner + 1.0) / (TARN_PAGE + 1.0), page.texel.z));
    float middle = part.x > part.y ? heights.z : heights.x;
    return heights.w + max(part.x, part.y) * (middle - heights.w) +
           min(part.x, part.y) * (heights.y - middle);
}

// The ground as it is drawn in this frame, in metres above the eye: the Y for something to stand at.
float tarn_ground_height(vec2 place)
{
    int level = tarn_chunk_level(place);
    float fine = tarn_level_height(place, level);
    float morph = tarn_morph(place, level);
    return (morph > 0.0 ? mix(fine, tarn_level_height(place, level + 1), morph) : fine) - tarn_altitude;
}
