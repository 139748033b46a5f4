tarn: 1
seed: 1
world: {cell: 8, size: [65, 49], origin: [-64, -32]}
nodes:
  height: {use: perlin, wavelength: 400, amplitude: 150, octaves: 4}
  colour: {use: ramp, in: height}
  layers: {use: splat, in: height}
view:
  - {use: terrain, distance: 300, in: height, splat: layers, colour: colour, snow_line: 120, grass_line: 120, cliff: 31.5, detail: 0.75, grass: '#a08060', rock: '#a08060', snow: '#a08060', sand: '#a08060', soil: '#a08060'}
