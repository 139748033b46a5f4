tarn: 1
seed: 1
world: {cell: 8, size: [65, 49], origin: [-64, -32]}
nodes:
  height: {use: perlin, wavelength: 400, amplitude: 150, octaves: 4}
  colour: {use: ramp, in: height}
export:
  - {use: model, in: height, path: plain/terrain.fbx}
  - {use: model, in: height, colour: colour, origin: [-160, 240], path: changed/terrain.fbx}
  - {use: model, in: height, path: dae/file.dae}
  - {use: model, in: height, path: x3d/file.x3d}
  - {use: model, in: height, tile: 33, path: 'tiled/{x}_{y}_terrain.fbx'}
  - {use: model, in: height, wind: none, path: wind-none/terrain.fbx}
  - {use: model, in: height, wind: uv, path: wind-uv/terrain.fbx}
  - {use: model, in: height, wind: color, path: wind-color/terrain.fbx}
