tarn: 1
seed: 1
world: {cell: 8, size: [65, 49], origin: [-64, -32]}
nodes:
  height: {use: perlin, wavelength: 400, amplitude: 150, octaves: 4}
  colour: {use: ramp, in: height}
export:
  - {use: mesh, in: height, path: plain/terrain.glb}
  - {use: mesh, in: height, colour: colour, origin: [-160, 240], quantise: true, path: changed/terrain.glb}
  - {use: mesh, in: height, path: obj/file.obj}
  - {use: mesh, in: height, path: stl/file.stl}
  - {use: mesh, in: height, tile: 33, path: 'tiled/{x}_{y}_terrain.glb'}
  - {use: mesh, in: height, wind: none, path: wind-none/terrain.glb}
  - {use: mesh, in: height, wind: uv, path: wind-uv/terrain.glb}
  - {use: mesh, in: height, wind: color, path: wind-color/terrain.glb}
