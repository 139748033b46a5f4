tarn: 1
seed: 1
world: {cell: 8, size: [65, 49], origin: [-64, -32]}
nodes:
  height: {use: perlin, wavelength: 400, amplitude: 150, octaves: 4}
  mask: {use: select, in: height, range: [0, 1000], fade: 60}
  plain: {use: gullies, in: height, seed: 1}
  changed: {use: gullies, in: height, mask: mask, strength: 0.75, feature_size: 300.0, octaves: 6, gain: 0.3375, seed: 1}
  strength-varies: {use: gullies, in: height, strength: mask, seed: 1}
export:
  - {use: heightmap, in: plain.height, path: plain.height.r32}
  - {use: heightmap, in: plain.wear, path: plain.wear.r32}
  - {use: heightmap, in: plain.channels, path: plain.channels.r32}
  - {use: heightmap, in: changed.height, path: changed.height.r32}
  - {use: heightmap, in: changed.wear, path: changed.wear.r32}
  - {use: heightmap, in: changed.channels, path: changed.channels.r32}
  - {use: heightmap, in: strength-varies.height, path: strength-varies.height.r32}
