// A number from 0 to 1 as the 24 bits of a pixel.
vec3 encode(float number)
{
    uint bits = uint(clamp(number, 0.0, 1.0) * 16777215.0);
    return vec3(bits >> 16, bits >> 8 & 255u, bits & 255u) / 255.0;
}
