tarn: 1
seed: 1
world: {cell: 8, size: [65, 49], origin: [-64, -32]}
nodes:
  height: {use: perlin, wavelength: 400, amplitude: 150, octaves: 4}
  mask: {use: select, in: height, range: [0, 1000], fade: 60}
  plain: {use: warp, in: height, seed: 1}
  changed: {use: warp, in: height, east: 120, south: 120, strength: 0.75, limit: 120, mask: mask, seed: 1}
  east-varies: {use: warp, in: height, east: mask, seed: 1}
  south-varies: {use: warp, in: height, south: mask, seed: 1}
  strength-varies: {use: warp, in: height, strength: mask, seed: 1}
export:
  - {use: heightmap, in: plain.value, path: plain.value.r32}
  - {use: heightmap, in: changed.value, path: changed.value.r32}
  - {use: heightmap, in: east-varies.value, path: east-varies.value.r32}
  - {use: heightmap, in: south-varies.value, path: south-varies.value.r32}
  - {use: heightmap, in: strength-varies.value, path: strength-varies.value.r32}
