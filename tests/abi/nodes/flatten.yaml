tarn: 1
seed: 1
world: {cell: 8, size: [65, 49], origin: [-64, -32]}
nodes:
  height: {use: perlin, wavelength: 400, amplitude: 150, octaves: 4}
  mask: {use: select, in: height, range: [0, 1000], fade: 60}
  plain: {use: flatten, in: height, seed: 1}
  changed: {use: flatten, in: height, mask: mask, sites: [{position: [200, 150], radius: 40, rim: 50, height: 20}], radius: 45.0, rim: 67.5, height: 120, density: 0.75, seed: 1}
  density-varies: {use: flatten, in: height, density: mask, seed: 1}
export:
  - {use: heightmap, in: plain.height, path: plain.height.r32}
  - {use: heightmap, in: plain.mask, path: plain.mask.r32}
  - {use: heightmap, in: changed.height, path: changed.height.r32}
  - {use: heightmap, in: changed.mask, path: changed.mask.r32}
  - {use: heightmap, in: density-varies.height, path: density-varies.height.r32}
