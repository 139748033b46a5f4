// The blades of grass in view. grass.c has the same layout and numbers.

const uint CURVED_BLADES = 262144u; // the most of those near the eye, which come first
const uint FLAT_BLADES = 786432u;   // the most of those that are one triangle
const uint CURVED_VERTICES = 15u;

// Pairs of half floats, or bytes.
struct blade {
    vec3 root; // metres from the eye
    uint colour_dryness;
    uint tip_level; // from the root
    uint tip_height_curve;
    uint side; // half of its width, on the ground's axes
    uint ground_normal;
};

layout(std430, binding = 3) buffer blade_buffer {
    blade blades[];
};
