// Hooks that do not compile.
flaot self_glow(flaot amount)
{
    return amount;
}
