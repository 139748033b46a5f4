tarn: 1
seed: 1
world: {cell: 8, size: [65, 49], origin: [-64, -32]}
nodes:
  height: {use: perlin, wavelength: 400, amplitude: 150, octaves: 4}
  mask: {use: select, in: height, range: [0, 1000], fade: 60}
  plain: {use: rivers, position: [-700, -700], size: 2000, in: height, seed: 1}
  changed: {use: rivers, position: [-700, -700], size: 2000, in: height, resolution: 24.0, valleys: false, strength: 0.75, feature_size: 2250.0, hardness: 0.375, talus_angle: 28.5, floors: 0.75, source_area: 0.375, width: 4.5, meander: 0.375, sea_level: 120, mask: mask, seed: 1}
  hardness-varies: {use: rivers, position: [-700, -700], size: 2000, in: height, hardness: mask, seed: 1}
export:
  - {use: heightmap, in: plain.height, path: plain.height.r32}
  - {use: heightmap, in: plain.area, path: plain.area.r32}
  - {use: heightmap, in: plain.mask, path: plain.mask.r32}
  - {use: heightmap, in: plain.floor, path: plain.floor.r32}
  - {use: heightmap, in: changed.height, path: changed.height.r32}
  - {use: heightmap, in: changed.area, path: changed.area.r32}
  - {use: heightmap, in: changed.mask, path: changed.mask.r32}
  - {use: heightmap, in: changed.floor, path: changed.floor.r32}
  - {use: heightmap, in: hardness-varies.height, path: hardness-varies.height.r32}
