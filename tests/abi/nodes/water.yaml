tarn: 1
seed: 1
world: {cell: 8, size: [65, 49], origin: [-64, -32]}
nodes:
  height: {use: perlin, wavelength: 400, amplitude: 150, octaves: 4}
  mask: {use: select, in: height, range: [0, 1000], fade: 60}
view:
  - {use: terrain, distance: 300}
  - {use: water, sea_level: 120, lakes: height, rivers: mask, colour: '#a08060', clarity: 10.5, waves: 0.75}
