// The frame's uniforms. Positions are metres from the eye: X east, Y up, Z south.

layout(std140, binding = 0) uniform tarn_frame_block {
    mat4 tarn_clip;          // position to clip space for the current pass; depth runs from 1 (near) to 0
    mat4 tarn_camera_clip;   // the same for the camera, in every pass
    vec4 tarn_frustum[6];    // the camera's: inside where dot(xyz, position) + w >= 0
    vec3 tarn_right;         // the camera's axes
    float tarn_time;         // the scene's clock in seconds
    vec3 tarn_up;
    float tarn_altitude;     // of the eye; add it to position.y for a height
    vec3 tarn_forward;
    float tarn_pixel_angle;  // metres across a pixel, one metre away
    vec3 tarn_sun_direction; // toward the sun
    float tarn_exposure;
    vec3 tarn_sun_colour;    // what a white surface that faces the sun gives back
    float tarn_cell;         // metres between the world's samples
    vec3 tarn_eye_part;      // the eye is at tarn_eye_whole + tarn_eye_part
    float tarn_far;          // metres out to which there is ground
    ivec3 tarn_eye_whole;
    int tarn_sample;         // counts the frames that anti-aliasing blends; for dithering
    vec2 tarn_size;          // pixels
    vec2 tarn_relief;        // the low and the high ground of the world, in metres
    vec2 tarn_jitter;        // this frame's shift of the picture in clip space
    float tarn_near;
    float tarn_sea_level;    // far below any ground when there is no sea

    // The rest belongs to the other files of this folder.
    mat4 tarn_previous_clip;
    mat4 tarn_cascade_clip[3];
    vec4 tarn_cascade_texel;   // metres, and in w the count
    vec4 tarn_detail;          // ranges in samples of chunks and pages, the eye's lift, the top level
    float tarn_ceiling;        // the height of the highest ground
    float tarn_sky_distance;
    float tarn_history_share;  // of the earlier frames in this one; negative if nothing has moved
    int tarn_debug;
    vec4 tarn_level_origin[25]; // the eye in samples from the corner of each level's table: pages, chunks
    vec4 tarn_ambient[3];      // red, green and blue light from the sky, each to dot with vec4(normal, 1)
};

// A position in the world, less a multiple of `period` metres, which is a power of two. Patterns that
// repeat with that period stay put and stay exact however far out the eye is.
vec3 tarn_wrap(vec3 position, int period)
{
    return vec3(tarn_eye_whole & (period - 1)) + tarn_eye_part + position;
}

// From 0 to 1, differing between neighbouring pixels and between blended frames (Jimenez, 2014).
float tarn_dither(vec2 pixel)
{
    pixel += 5.588238 * float(tarn_sample);
    return fract(52.9829189 * fract(dot(pixel, vec2(0.06711056, 0.00583715))));
}
