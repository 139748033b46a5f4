tarn: 1
seed: 1
world: {cell: 8, size: [65, 49], origin: [-64, -32]}
nodes:
  height: {use: perlin, wavelength: 400, amplitude: 150, octaves: 4}
  plain: {use: dem, path: grid.asc, seed: 1}
  changed: {use: dem, path: grid.asc, position: [-160, 240], nodata: 120, seed: 1}
  units-metres: {use: dem, path: grid.asc, units: metres, seed: 1}
  units-feet: {use: dem, path: grid.asc, units: feet, seed: 1}
  height_units-metres: {use: dem, path: grid.asc, height_units: metres, seed: 1}
  height_units-feet: {use: dem, path: grid.asc, height_units: feet, seed: 1}
export:
  - {use: heightmap, in: plain.height, path: plain.height.r32}
  - {use: heightmap, in: plain.valid, path: plain.valid.r32}
  - {use: heightmap, in: changed.height, path: changed.height.r32}
  - {use: heightmap, in: changed.valid, path: changed.valid.r32}
  - {use: heightmap, in: units-metres.height, path: units-metres.height.r32}
  - {use: heightmap, in: units-feet.height, path: units-feet.height.r32}
  - {use: heightmap, in: height_units-metres.height, path: height_units-metres.height.r32}
  - {use: heightmap, in: height_units-feet.height, path: height_units-feet.height.r32}
