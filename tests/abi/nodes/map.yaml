tarn: 1
seed: 1
world: {cell: 8, size: [65, 49], origin: [-64, -32]}
nodes:
  height: {use: perlin, wavelength: 400, amplitude: 150, octaves: 4}
view:
  - {use: map, in: height, range: [-160, 240], interval: 120, strip: [0.25, 0.75]}
