tarn: 1
seed: 1
world: {cell: 8, size: [65, 49], origin: [-64, -32]}
nodes:
  height: {use: perlin, wavelength: 400, amplitude: 150, octaves: 4}
  mask: {use: select, in: height, range: [0, 1000], fade: 60}
  plain: {use: scatter, in: height, seed: 1}
  changed: {use: scatter, in: height, spacing: 3.0, density: 0.75, height: [-160, 240], height_fade: 120, slope: [20, 60], slope_fade: 3.75, water: height, water_limit: 0.0075, species: [{name: fir, share: 3}, {name: oak, share: mask}], scale: [20, 60], rotation: [-160, 240], lean: 2.25, align: 0.25, wind: [0.25, 0.75], resolution: 120, seed: 1}
  density-varies: {use: scatter, in: height, density: mask, seed: 1}
export:
  - {use: instances, in: plain.instances, path: plain.instances.csv}
  - {use: heightmap, in: plain.cover, path: plain.cover.r32}
  - {use: instances, in: changed.instances, path: changed.instances.csv}
  - {use: heightmap, in: changed.cover, path: changed.cover.r32}
  - {use: instances, in: density-varies.instances, path: density-varies.instances.csv}
