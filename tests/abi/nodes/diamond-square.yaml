tarn: 1
seed: 1
world: {cell: 8, size: [65, 49], origin: [-64, -32]}
nodes:
  height: {use: perlin, wavelength: 400, amplitude: 150, octaves: 4}
  mask: {use: select, in: height, range: [0, 1000], fade: 60}
  plain: {use: diamond-square, seed: 1}
  changed: {use: diamond-square, wavelength: 768.0, amplitude: 150.0, roughness: 0.375, seed: 1}
  roughness-varies: {use: diamond-square, roughness: mask, seed: 1}
export:
  - {use: heightmap, in: plain.height, path: plain.height.r32}
  - {use: heightmap, in: changed.height, path: changed.height.r32}
  - {use: heightmap, in: roughness-varies.height, path: roughness-varies.height.r32}
