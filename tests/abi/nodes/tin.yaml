tarn: 1
seed: 1
world: {cell: 8, size: [65, 49], origin: [-64, -32]}
nodes:
  height: {use: perlin, wavelength: 400, amplitude: 150, octaves: 4}
  plain: {use: tin, in: height, seed: 1}
  changed: {use: tin, in: height, error: 0.75, lods: 2, skirt: 120, seed: 1}
export:
  - {use: mesh, in: plain.mesh, path: plain.mesh.glb}
  - {use: mesh, in: changed.mesh, path: changed.mesh.glb}
