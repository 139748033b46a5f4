tarn: 1
seed: 1
world: {cell: 8, size: [65, 49], origin: [-64, -32]}
nodes:
  height: {use: perlin, wavelength: 400, amplitude: 150, octaves: 4}
  mask: {use: select, in: height, range: [0, 1000], fade: 60}
  plain: {use: thermal, in: height, seed: 1}
  changed: {use: thermal, in: height, mask: mask, talus_angle: 26.25, reach: 150.0, seed: 1}
  talus_angle-varies: {use: thermal, in: height, talus_angle: mask, seed: 1}
export:
  - {use: heightmap, in: plain.height, path: plain.height.r32}
  - {use: heightmap, in: plain.wear, path: plain.wear.r32}
  - {use: heightmap, in: plain.deposit, path: plain.deposit.r32}
  - {use: heightmap, in: changed.height, path: changed.height.r32}
  - {use: heightmap, in: changed.wear, path: changed.wear.r32}
  - {use: heightmap, in: changed.deposit, path: changed.deposit.r32}
  - {use: heightmap, in: talus_angle-varies.height, path: talus_angle-varies.height.r32}
