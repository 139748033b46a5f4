tarn: 1
seed: 1
world: {cell: 8, size: 64, origin: [-64, -32]}
nodes:
  height: {use: perlin, wavelength: 400, amplitude: 150, octaves: 4}
  colour: {use: ramp, in: height}
export:
  - {use: godot, in: height, path: plain/godot}
  - {use: godot, in: height, layers: height, colour: colour, normals: false, path: changed/godot}
