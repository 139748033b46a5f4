tarn: 1
seed: 1
world: {cell: 8, size: [65, 49], origin: [-64, -32]}
nodes:
  height: {use: perlin, wavelength: 400, amplitude: 150, octaves: 4}
  mask: {use: select, in: height, range: [0, 1000], fade: 60}
  plain: {use: erosion, in: height, seed: 1}
  changed: {use: erosion, in: height, strength: 0.75, feature_size: 375.0, detail: 0.375, talus_angle: 25.5, deposition: 0.375, hardness: 0.375, rainfall: 0.75, mask: mask, seed: 1}
  hardness-varies: {use: erosion, in: height, hardness: mask, seed: 1}
  rainfall-varies: {use: erosion, in: height, rainfall: mask, seed: 1}
export:
  - {use: heightmap, in: plain.height, path: plain.height.r32}
  - {use: heightmap, in: plain.flow, path: plain.flow.r32}
  - {use: heightmap, in: plain.wear, path: plain.wear.r32}
  - {use: heightmap, in: plain.deposit, path: plain.deposit.r32}
  - {use: heightmap, in: changed.height, path: changed.height.r32}
  - {use: heightmap, in: changed.flow, path: changed.flow.r32}
  - {use: heightmap, in: changed.wear, path: changed.wear.r32}
  - {use: heightmap, in: changed.deposit, path: changed.deposit.r32}
  - {use: heightmap, in: hardness-varies.height, path: hardness-varies.height.r32}
  - {use: heightmap, in: rainfall-varies.height, path: rainfall-varies.height.r32}
