tarn: 1
seed: 1
world: {cell: 8, size: [65, 49], origin: [-64, -32]}
nodes:
  height: {use: perlin, wavelength: 400, amplitude: 150, octaves: 4}
  plain: {use: slope, in: height, seed: 1}
  changed: {use: slope, in: height, seed: 1}
export:
  - {use: heightmap, in: plain.slope, path: plain.slope.r32}
  - {use: heightmap, in: plain.aspect, path: plain.aspect.r32}
  - {use: heightmap, in: changed.slope, path: changed.slope.r32}
  - {use: heightmap, in: changed.aspect, path: changed.aspect.r32}
