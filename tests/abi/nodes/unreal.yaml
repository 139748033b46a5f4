tarn: 1
seed: 1
world: {cell: 8, size: 127, origin: [-64, -32]}
nodes:
  height: {use: perlin, wavelength: 400, amplitude: 150, octaves: 4}
  colour: {use: ramp, in: height}
export:
  - {use: unreal, in: height, path: plain/unreal}
  - {use: unreal, in: height, layers: height, colour: colour, normals: false, range: [-160, 240], path: changed/unreal}
