tarn: 1
seed: 1
world: {cell: 8, size: [65, 49], origin: [-64, -32]}
nodes:
  height: {use: perlin, wavelength: 400, amplitude: 150, octaves: 4}
  mask: {use: select, in: height, range: [0, 1000], fade: 60}
  plain: {use: peaks, in: height, seed: 1}
  changed: {use: peaks, in: height, mask: mask, radius: 90.0, height: 30.0, variation: 0.45, spacing: 120, density: 0.375, seed: 1}
  shape-cone: {use: peaks, in: height, shape: cone, seed: 1}
  shape-hemisphere: {use: peaks, in: height, shape: hemisphere, seed: 1}
  height-varies: {use: peaks, in: height, height: mask, seed: 1}
  density-varies: {use: peaks, in: height, density: mask, seed: 1}
  blend-max: {use: peaks, in: height, blend: max, seed: 1}
export:
  - {use: heightmap, in: plain.height, path: plain.height.r32}
  - {use: heightmap, in: changed.height, path: changed.height.r32}
  - {use: heightmap, in: shape-cone.height, path: shape-cone.height.r32}
  - {use: heightmap, in: shape-hemisphere.height, path: shape-hemisphere.height.r32}
  - {use: heightmap, in: height-varies.height, path: height-varies.height.r32}
  - {use: heightmap, in: density-varies.height, path: density-varies.height.r32}
  - {use: heightmap, in: blend-max.height, path: blend-max.height.r32}
