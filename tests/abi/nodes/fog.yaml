tarn: 1
seed: 1
world: {cell: 8, size: [65, 49], origin: [-64, -32]}
nodes:
  height: {use: perlin, wavelength: 400, amplitude: 150, octaves: 4}
view:
  - {use: terrain, distance: 300}
  - {use: fog, extinction: 0.03, scattering: 0.0225, base: 120, thickness: 1350.0, blue: 0.525, glow: 0.375, colour: '#a08060'}
