// A hook that does not compile.
void self_picture(inout vec3 colour, vec2 pixel)
{
    flaot glow = 0.5;
    colour += glow;
}
