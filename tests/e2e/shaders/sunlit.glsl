// Makes the ground glow by the share of sunlight that reaches it, and reflect nothing else.
void self_light(inout vec3 colour, tarn_surface surface)
{
    colour = vec3(surface.ground ? surface.sun : 1.0);
}
