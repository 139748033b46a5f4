/* The peer for noise. It is compiled apart from Tarn, with its own flags. */
#ifndef BENCH_PEER_STB_H
#define BENCH_PEER_STB_H

/* Fills a grid with 8 octaves of stb_perlin's fBm, at a wavelength of 1024 samples. */
void peer_stb_fbm(float *heights, int width, int height);

#endif
