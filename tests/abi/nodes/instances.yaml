tarn: 1
seed: 1
world: {cell: 8, size: [65, 49], origin: [-64, -32]}
nodes:
  height: {use: perlin, wavelength: 400, amplitude: 150, octaves: 4}
  plant: {use: plant, kind: bush, texture_size: 64}
  instances: {use: scatter, in: height, spacing: 40}
export:
  - {use: instances, in: instances, path: plain/instances.csv}
  - {use: instances, in: instances, plants: [{plant: plant}], instancing: false, lod: 1, origin: [-160, 240], path: changed/instances.csv}
  - {use: instances, in: instances, path: glb/file.glb}
  - {use: instances, in: instances, wind: none, path: wind-none/instances.csv}
  - {use: instances, in: instances, wind: uv, path: wind-uv/instances.csv}
  - {use: instances, in: instances, wind: color, path: wind-color/instances.csv}
  - {use: instances, in: instances, tile: 33, path: 'tiled/{x}_{y}_instances.csv'}
