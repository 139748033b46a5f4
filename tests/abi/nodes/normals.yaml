tarn: 1
seed: 1
world: {cell: 8, size: [65, 49], origin: [-64, -32]}
nodes:
  height: {use: perlin, wavelength: 400, amplitude: 150, octaves: 4}
  plain: {use: normals, in: height, seed: 1}
  changed: {use: normals, in: height, seed: 1}
  convention-directx: {use: normals, in: height, convention: directx, seed: 1}
export:
  - {use: heightmap, in: plain.normals, path: plain.normals.r32}
  - {use: heightmap, in: changed.normals, path: changed.normals.r32}
  - {use: heightmap, in: convention-directx.normals, path: convention-directx.normals.r32}
