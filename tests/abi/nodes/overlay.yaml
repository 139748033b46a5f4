tarn: 1
seed: 1
world: {cell: 8, size: [65, 49], origin: [-64, -32]}
nodes:
  height: {use: perlin, wavelength: 400, amplitude: 150, octaves: 4}
  mask: {use: select, in: height, range: [0, 1000], fade: 60}
  plain: {use: overlay, in: height, seed: 1}
  changed: {use: overlay, in: height, mask: mask, position: [-160, 240], radius: 750.0, height: 375.0, rotation: 120, roughness: 0.525, top: 0.25, depth: 0.15, stamp: height, stamp_position: [-160, 240], stamp_radius: 120, stamp_height: 120, fade: 0.225, seed: 1}
  shape-plateau: {use: overlay, in: height, shape: plateau, seed: 1}
  shape-volcano: {use: overlay, in: height, shape: volcano, seed: 1}
  blend-replace: {use: overlay, in: height, blend: replace, seed: 1}
  blend-max: {use: overlay, in: height, blend: max, seed: 1}
  blend-min: {use: overlay, in: height, blend: min, seed: 1}
export:
  - {use: heightmap, in: plain.height, path: plain.height.r32}
  - {use: heightmap, in: plain.mask, path: plain.mask.r32}
  - {use: heightmap, in: changed.height, path: changed.height.r32}
  - {use: heightmap, in: changed.mask, path: changed.mask.r32}
  - {use: heightmap, in: shape-plateau.height, path: shape-plateau.height.r32}
  - {use: heightmap, in: shape-volcano.height, path: shape-volcano.height.r32}
  - {use: heightmap, in: blend-replace.height, path: blend-replace.height.r32}
  - {use: heightmap, in: blend-max.height, path: blend-max.height.r32}
  - {use: heightmap, in: blend-min.height, path: blend-min.height.r32}
