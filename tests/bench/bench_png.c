/* A 4096 x 4096 16-bit PNG by the whole `tarn export` on two threads, making the noise included, beside
 * libpng with its defaults, which only has to compress the same pixels. */
/* Needs: libpng */
#include <png.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "bench.h"

enum { SIDE = 4096, ROW_BYTES = 2 * SIDE, RUNS = 5 };

static const char config[] =
    "world: {cell: 1, size: [4096, 4096]}\n"
    "nodes: {land: {use: perlin, wavelength: 1024, octaves: 8}}\n"
    "export:\n"
    "  - {use: heightmap, in: land, path: %s, range: [-200, 200], byte_order: big}\n";

static FILE *open_file(const char *path, const char *mode)
{
    FILE *file = fopen(path, mode);
    if (!file) {
        perror(path);
        exit(2);
    }
    return file;
}

static double wall_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

/* Returns the user CPU seconds. */
static double export_as(const char *path)
{
    FILE *file = open_file("bench.yaml", "w");
    fprintf(file, config, path);
    fclose(file);
    return bench_command((const char *[]){"export", "bench.yaml", "-o", ".", "--threads", "2", NULL});
}

static void write_with_libpng(void *user)
{
    (void)user;
    FILE *pixels = open_file("pixels.raw", "rb");
    FILE *file = open_file("peer.png", "wb");
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, file);
    png_set_IHDR(png, info, SIDE, SIDE, 16, PNG_COLOR_TYPE_GRAY, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_write_info(png, info);
    png_byte row[ROW_BYTES];
    while (fread(row, sizeof row, 1, pixels) == 1) {
        png_write_row(png, row);
    }
    png_write_end(png, info);
    png_destroy_write_struct(&png, &info);
    fclose(file);
    fclose(pixels);
}

static double megabytes(const char *path)
{
    struct stat facts;
    if (stat(path, &facts) != 0) {
        perror(path);
        exit(2);
    }
    return (double)facts.st_size * 1e-6;
}

int main(void)
{
    char folder[] = "/tmp/tarn-bench-XXXXXX";
    if (!mkdtemp(folder) || chdir(folder) != 0) {
        perror(folder);
        return 2;
    }
    export_as("pixels.raw");
    double peer = bench_best(1, write_with_libpng, NULL);
    double wall = 0;
    double user = 0;
    for (int run = 0; run < RUNS; run++) {
        double start = wall_seconds();
        double used = export_as("ours.png");
        double taken = wall_seconds() - start;
        wall = run == 0 || taken < wall ? taken : wall;
        user = run == 0 || used < user ? used : user;
    }
    bench_report("16-bit PNG export on two cores, libpng", wall, peer, "s", BENCH_FASTER, 15);
    bench_report("the same in user CPU time", user, peer, "s", BENCH_FASTER, 0);
    bench_report("its size", megabytes("ours.png"), megabytes("peer.png"), "MB", BENCH_COSTS, 1.2);

    static const char *const made[] = {"bench.yaml", "pixels.raw", "peer.png", "ours.png", "manifest.json"};
    for (size_t i = 0; i < sizeof made / sizeof *made; i++) {
        remove(made[i]);
    }
    rmdir(folder);
    return bench_status();
}
