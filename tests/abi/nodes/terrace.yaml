tarn: 1
seed: 1
world: {cell: 8, size: [65, 49], origin: [-64, -32]}
nodes:
  height: {use: perlin, wavelength: 400, amplitude: 150, octaves: 4}
  mask: {use: select, in: height, range: [0, 1000], fade: 60}
  plain: {use: terrace, in: height, seed: 1}
  changed: {use: terrace, in: height, step: 30.0, ramp: 0.225, uneven: 0.25, octaves: 2, offset: 120, strength: 0.75, position: [-160, 240], radius: 120, fade: 0.375, mask: mask, seed: 1}
  offset-varies: {use: terrace, in: height, offset: mask, seed: 1}
  strength-varies: {use: terrace, in: height, strength: mask, seed: 1}
export:
  - {use: heightmap, in: plain.height, path: plain.height.r32}
  - {use: heightmap, in: changed.height, path: changed.height.r32}
  - {use: heightmap, in: offset-varies.height, path: offset-varies.height.r32}
  - {use: heightmap, in: strength-varies.height, path: strength-varies.height.r32}
