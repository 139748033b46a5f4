tarn: 1
seed: 1
world: {cell: 8, size: [65, 49], origin: [-64, -32]}
nodes:
  height: {use: perlin, wavelength: 400, amplitude: 150, octaves: 4}
  mask: {use: select, in: height, range: [0, 1000], fade: 60}
  plain: {use: blur, in: height, seed: 1}
  changed: {use: blur, in: height, radius: 12.0, mask: mask, seed: 1}
export:
  - {use: heightmap, in: plain.value, path: plain.value.r32}
  - {use: heightmap, in: changed.value, path: changed.value.r32}
