tarn: 1
seed: 1
world: {cell: 8, size: [65, 49], origin: [-64, -32]}
nodes:
  height: {use: perlin, wavelength: 400, amplitude: 150, octaves: 4}
  plant: {use: plant, kind: bush, texture_size: 64}
export:
  - {use: material, in: plant, path: plain/plant.png}
  - {use: material, in: plant, path: changed/plant.png}
