tarn: 1
seed: 1
world: {cell: 8, size: [65, 49], origin: [-64, -32]}
nodes:
  height: {use: perlin, wavelength: 400, amplitude: 150, octaves: 4}
  plain: {use: lakes, position: [-700, -700], size: 2000, in: height, seed: 1}
  changed: {use: lakes, position: [-700, -700], size: 2000, in: height, resolution: 12.0, breach: 120, fill: 120, min_area: 0.0075, max_area: 120, sea_level: 120, shore: 187.5, seed: 1}
export:
  - {use: heightmap, in: plain.height, path: plain.height.r32}
  - {use: heightmap, in: plain.level, path: plain.level.r32}
  - {use: heightmap, in: plain.depth, path: plain.depth.r32}
  - {use: heightmap, in: plain.moisture, path: plain.moisture.r32}
  - {use: heightmap, in: changed.height, path: changed.height.r32}
  - {use: heightmap, in: changed.level, path: changed.level.r32}
  - {use: heightmap, in: changed.depth, path: changed.depth.r32}
  - {use: heightmap, in: changed.moisture, path: changed.moisture.r32}
