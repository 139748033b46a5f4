tarn: 1
seed: 1
world: {cell: 8, size: [65, 49], origin: [-64, -32]}
nodes:
  height: {use: perlin, wavelength: 400, amplitude: 150, octaves: 4}
view:
  - {use: terrain, distance: 300}
  - {use: camera, position: [-160, 240], height: 120, target: [-160, 240], heading: 120, pitch: 0.25, fov: 120, path: [{time: 5, position: [100, 0]}], shake: 0.25, shake_rate: 0.75}
