tarn: 1
seed: 1
world: {cell: 8, size: [65, 49], origin: [-64, -32]}
nodes:
  height: {use: perlin, wavelength: 400, amplitude: 150, octaves: 4}
  mask: {use: select, in: height, range: [0, 1000], fade: 60}
  plain: {use: droplets, in: height, seed: 1}
  changed: {use: droplets, in: height, mask: mask, strength: 0.75, feature_size: 375.0, deposition: 0.375, inertia: 0.15, showers: 7, seed: 1}
  strength-varies: {use: droplets, in: height, strength: mask, seed: 1}
export:
  - {use: heightmap, in: plain.height, path: plain.height.r32}
  - {use: heightmap, in: plain.flow, path: plain.flow.r32}
  - {use: heightmap, in: plain.wear, path: plain.wear.r32}
  - {use: heightmap, in: plain.deposit, path: plain.deposit.r32}
  - {use: heightmap, in: changed.height, path: changed.height.r32}
  - {use: heightmap, in: changed.flow, path: changed.flow.r32}
  - {use: heightmap, in: changed.wear, path: changed.wear.r32}
  - {use: heightmap, in: changed.deposit, path: changed.deposit.r32}
  - {use: heightmap, in: strength-varies.height, path: strength-varies.height.r32}
