// How a plant's painted texture becomes its colour and roughness, in the viewer and in baked files alike.
// It keeps to exact arithmetic, so that every GPU bakes the same bytes.

// Turns the hue of a linear colour and scales its brightness. `tint` is what pure red becomes.
vec3 foliage_adjust(vec3 colour, vec3 tint)
{
    precise vec3 adjusted = colour.r * tint + colour.g * tint.zxy + colour.b * tint.yzx;
    return clamp(adjusted, 0.0, 1.0);
}

// Dark furrows are rougher than the material as a whole.
float foliage_roughness(vec3 painted, float roughness)
{
    precise float furrow = max(0.5 - 2.0 * (painted.r + painted.g + painted.b), 0.0);
    precise float rougher = roughness + (1.0 - roughness) * furrow;
    return rougher;
}
