tarn: 1
seed: 1
world: {cell: 8, size: [65, 49], origin: [-64, -32]}
nodes:
  height: {use: perlin, wavelength: 400, amplitude: 150, octaves: 4}
  plain: {use: select, in: height, seed: 1}
  changed: {use: select, in: height, range: [-160, 240], fade: 120, invert: true, seed: 1}
export:
  - {use: heightmap, in: plain.mask, path: plain.mask.r32}
  - {use: heightmap, in: changed.mask, path: changed.mask.r32}
