tarn: 1
seed: 1
world: {cell: 8, size: [65, 49], origin: [-64, -32]}
nodes:
  height: {use: perlin, wavelength: 400, amplitude: 150, octaves: 4}
view:
  - {use: terrain, distance: 300}
  - {use: sky, hour: 12.225, speed: 0.25, azimuth: 120, elevation: 0.25, haze: 0.75, clouds: 0.3, exposure: 0.75, colour: '#a08060'}
